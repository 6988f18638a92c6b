/** Copying the link and the command. */

import { commandFor } from "../command";
import { part } from "../dom";
import { toLink } from "../link";
import type { Store } from "../store";

export function mountShare(store: Store): void {
  async function copy(what: string, text: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      store.act(() => store.say(`the ${what} is copied`));
    } catch {
      store.act(() =>
        store.say(`this browser keeps its clipboard closed; here is the ${what}:\n${text}`),
      );
    }
  }
  part("copy-link").onclick = () =>
    copy("link", new URL(toLink(store.view.sheet), location.href).href);
  part("copy-command").onclick = () => copy("command", commandFor(store.view));
}
