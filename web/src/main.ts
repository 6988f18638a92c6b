/** Starts the engine, and opens what the tab was showing, or its link, or the first board. */

import { part, setText } from "./dom";
import { start } from "./engine";
import { GALLERY, firstBoard } from "./gallery";
import { History } from "./history";
import { fromLink, toLink } from "./link";
import { mountBoard } from "./panels/board";
import { mountGallery } from "./panels/gallery";
import { mountGame } from "./panels/game";
import { mountGuide } from "./panels/guide";
import { mountKeys } from "./panels/keys";
import { mountMessage } from "./panels/message";
import { mountPaste } from "./panels/paste";
import { mountRules } from "./panels/rules";
import { mountShare } from "./panels/share";
import { mountSpeed } from "./panels/speed";
import { mountSteps } from "./panels/steps";
import { mountToolbar } from "./panels/toolbar";
import { mountVerdict } from "./panels/verdict";
import { load, save } from "./session";
import { type Sheet, newSheet, opened, viewOf } from "./sheet";
import { Store } from "./store";
import { errorMessage } from "./words";
import { WorkerClient } from "./worker-client";

function firstSheet(): Sheet {
  return firstBoard(GALLERY[0]);
}

/** The sheet that the address asks for, or why there is none. */
function sheetFromAddress(history?: History): Sheet | string {
  if (!location.hash) return firstSheet();
  try {
    const { sheet } = viewOf({ ...newSheet({}, []), ...fromLink(location.hash) });
    // A link holds only what is on show. If this tab has shown it before, what was hidden then is kept too.
    const link = toLink(sheet);
    const known = history?.steps.findLast((step) => toLink(step.sheet) === link);
    return opened({ ...sheet, drawing: known?.sheet.drawing ?? sheet.drawing });
  } catch (error) {
    return errorMessage(error);
  }
}

function open(store: Store, sheet: Sheet | string): void {
  const { history } = store;
  const isUntouched =
    history.steps.length === 1 && toLink(store.view.sheet) === toLink(firstSheet());
  store.act(() => {
    if (typeof sheet === "string") {
      // It stays in the address until the next edit, so it can be mended.
      store.badLink = sheet;
    } else if (isUntouched) {
      history.present = { sheet, found: null };
      store.showPresent(sheet.tool);
    } else {
      if (sheet !== history.present.sheet) store.open(sheet);
    }
  });
}

function run(module: WebAssembly.Module): void {
  const session = load();
  const sheet =
    session?.address === location.hash
      ? session.history.present.sheet
      : sheetFromAddress(session?.history);
  const store = new Store(
    module,
    session?.history ??
      new History({ sheet: typeof sheet === "string" ? firstSheet() : sheet, found: null }),
    session?.switches ?? { backwards: false, par: "5" },
  );
  mountBoard(store);
  mountGallery(store);
  mountGame(store);
  mountGuide(store);
  mountKeys(store);
  mountMessage(store);
  mountPaste(store);
  mountRules(store);
  mountShare(store);
  mountSpeed(store, new WorkerClient(module));
  mountSteps(store);
  mountToolbar(store);
  mountVerdict(store);
  open(store, sheet);
  document.body.classList.remove("loading");

  const leave = (): void => {
    const { history, switches, badLink } = store;
    save({ address: badLink === null ? location.hash : null, history, switches });
  };
  addEventListener("pagehide", leave);
  document.addEventListener("visibilitychange", () => document.hidden && leave());
  addEventListener("hashchange", () => open(store, sheetFromAddress(store.history)));
  // A browser that brings a page back may put its own values in the controls.
  addEventListener("pageshow", () => store.act(() => undefined));
}

start().then(run, () =>
  setText(
    part("waiting"),
    "This page needs WebAssembly with SIMD: Chrome 111, Firefox 115, Safari 16.4, or later.",
  ),
);
