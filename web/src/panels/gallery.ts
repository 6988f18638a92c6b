/** A button for each well-known puzzle. */

import { make, part } from "../dom";
import { GALLERY, scrambled } from "../gallery";
import type { Store } from "../store";

export function mountGallery(store: Store): void {
  for (const { title, about, settings, scramble } of GALLERY) {
    const button = make(
      "button",
      "exhibit",
      make("strong", "", title),
      " ",
      make("span", "", about),
    );
    button.onclick = () => {
      const tool = store.view.sheet.tool === "press" ? "press" : "set";
      store.act(() => store.change({ ...scrambled(settings, scramble), tool }));
      part("table").scrollIntoView({ block: "nearest" });
    };
    part("gallery").append(button);
    store.watch(() => {
      const isOpen = JSON.stringify(settings) === JSON.stringify(store.view.sheet.settings);
      button.setAttribute("aria-current", String(isOpen && store.badLink === null));
    });
  }
}
