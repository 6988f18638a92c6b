/** A button for each well-known puzzle. */

import { make, part } from "../dom";
import { GALLERY, firstBoard } from "../gallery";
import { ask } from "../engine";
import type { Store } from "../store";

export function mountGallery(store: Store): void {
  for (const item of GALLERY) {
    const { title, about, settings } = item;
    const { canonical } = ask("describe", { settings });
    const button = make(
      "button",
      "exhibit",
      make("strong", "", title),
      " ",
      make("span", "", about),
    );
    button.onclick = () => {
      const tool = store.view.sheet.tool === "press" ? "press" : "tick";
      store.act(() => store.open({ ...firstBoard(item), tool }));
      if (part("table").getBoundingClientRect().top < 0) part("table").scrollIntoView();
    };
    part("gallery").append(button);
    store.watch(() => {
      const isOpen = canonical === store.view.rules.canonical;
      button.setAttribute("aria-current", String(isOpen && store.badLink === null));
    });
  }
}
