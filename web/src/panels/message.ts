/** Errors and notes, at the foot of the window. */

import { part, setText } from "../dom";
import type { Store } from "../store";
import { sentence } from "../words";

export function mountMessage(store: Store): void {
  part("dismiss").onclick = () => store.act(() => store.say(""));
  store.watch(() => {
    const { message } = store;
    part("toast").className = !message ? "empty" : message.isError ? "error" : "note";
    setText(part("message"), message ? sentence(message.text) : "");
  });
}
