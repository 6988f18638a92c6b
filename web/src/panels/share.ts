/** Copying the link and the command. */

import { commandFor } from "../command";
import { part } from "../dom";
import { toLink } from "../link";
import type { Store } from "../store";

/** Chromium drops an address of over 2 MiB. */
const MAX_LINK: number = 1_900_000;

export function mountShare(store: Store): void {
  async function copy(what: string, text: string): Promise<void> {
    const [refused] = store.refusals.keys();
    if (refused) {
      part(refused).focus();
      return store.fail(
        "nothing was copied, since a value under Rules was refused; mend it or discard it",
      );
    }
    try {
      await navigator.clipboard.writeText(text);
      store.act(() => store.say(`the ${what} is copied`));
    } catch {
      store.act(() =>
        store.say(`this browser keeps its clipboard closed; here is the ${what}:\n${text}`),
      );
    }
  }
  part("copy-link").onclick = async () => {
    const link = toLink(store.view.sheet);
    if (link.length > MAX_LINK) store.fail("this puzzle is too long for a link; copy the command");
    else await copy("link", location.href.replace(/#.*/s, "") + link);
  };
  part("copy-command").onclick = () => copy("command", commandFor(store.view));
}
