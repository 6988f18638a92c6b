/** Starts the engine, and opens the page's link or its first board. */

import { Background } from "./background";
import { part, setText } from "./dom";
import { start } from "./engine";
import { GALLERY, scrambled } from "./gallery";
import { fromLink } from "./link";
import { mountBoard } from "./panels/board";
import { mountGallery } from "./panels/gallery";
import { mountGame } from "./panels/game";
import { mountMessage } from "./panels/message";
import { mountPaste } from "./panels/paste";
import { mountRules } from "./panels/rules";
import { mountShare } from "./panels/share";
import { mountSpeed } from "./panels/speed";
import { mountToolbar } from "./panels/toolbar";
import { mountVerdict } from "./panels/verdict";
import { Store } from "./store";

/** A link that does not open stays in the address until the next edit, so it can be mended. */
function openLink(store: Store): void {
  if (location.hash.length <= 1) return;
  try {
    store.open(fromLink(location.hash));
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    throw new Error(`this link does not open: ${cause}`);
  }
}

function run(module: WebAssembly.Module): void {
  const [first] = GALLERY;
  const store = new Store(module, scrambled(first.settings, first.scramble));
  mountBoard(store);
  mountGallery(store);
  mountGame(store);
  mountMessage(store);
  mountPaste(store);
  mountRules(store);
  mountShare(store);
  mountSpeed(store, new Background(module));
  mountToolbar(store);
  mountVerdict(store);
  window.onhashchange = () => store.act(() => openLink(store));
  store.act(() => openLink(store));
  document.body.classList.remove("loading");
}

start().then(run, () =>
  setText(
    part("waiting"),
    "This page needs WebAssembly with SIMD: Chrome 111, Firefox 115, Safari 16.4, or later.",
  ),
);
