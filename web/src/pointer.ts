/**
 * Holds the page still from mouse-down to mouse-up, so that a click lands on what it pointed at.
 * Leaving a field commits it at mouse-down, and a search reports at any time; both move things.
 * A tap sends the same two events.
 */

/** A menu or a drag can swallow the mouse-up. */
const RELEASES = ["mouseup", "contextmenu", "dragend", "keydown"] as const;

/** A function that calls `draw` at once, or else just after the click that is under way. */
export function betweenClicks(draw: () => void): () => void {
  let isHeld = false;
  let isDue = false;
  function request(): void {
    isDue = isHeld;
    if (!isHeld) draw();
  }
  function release(): void {
    isHeld = false;
    if (isDue) setTimeout(request);
  }

  // A list of options opens at mouse-down, and takes the mouse for itself.
  addEventListener(
    "mousedown",
    ({ target }) => (isHeld = !(target instanceof HTMLSelectElement)),
    true,
  );
  addEventListener("mousemove", ({ buttons }) => isHeld && buttons === 0 && release(), true);
  for (const name of RELEASES) addEventListener(name, release, true);
  return request;
}
