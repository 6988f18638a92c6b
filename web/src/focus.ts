/** Keeps the keyboard's place when a redraw hides or replaces the control that had it. */

function isShown(element: Element): boolean {
  return element.getClientRects().length > 0;
}

export function keepingFocus(draw: () => void): void {
  const before = document.activeElement;
  const wasOnBoard = before?.matches(".key");
  draw();
  if (!before || before === document.body || isShown(before)) return;
  const heirs = wasOnBoard ? '.key[tabindex="0"]' : "#moves button";
  const shown = [...document.querySelectorAll<HTMLElement>(heirs)].filter(isShown);
  // Stop and Search again take each other's place.
  const heir = shown.find((element) => element.matches("#stop, #search")) ?? shown[0];
  heir?.focus({ preventScroll: true });
}
