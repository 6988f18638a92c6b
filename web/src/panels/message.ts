/** Errors and notes, at the foot of the window; and a link that does not open. */

import { part, setText } from "../dom";
import type { Store } from "../store";
import { sentence } from "../words";

export function mountMessage(store: Store): void {
  part("dismiss").onclick = () => store.act(() => undefined);
  part("forget-link").onclick = () => store.act(() => store.showPresent());
  store.watch(() => {
    const { message, badLink } = store;
    part("toast").className = !message ? "empty" : message.isError ? "error" : "note";
    setText(part("message"), message ? sentence(message.text) : "");
    document.body.classList.toggle("bad-link", badLink !== null);
    setText(part("link-fault"), badLink === null ? "" : sentence(badLink));
  });
}
