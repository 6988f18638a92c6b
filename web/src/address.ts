/** Keeps the link of the present sheet in the browser's address. */

/** Firefox refuses an address of over 1 MiB. */
const MAX_LENGTH: number = 1_000_000;
const RETRY_MS: number = 1000;

let waiting: number | undefined;

/**
 * Sets the part from `#` on, or clears it if the link is too long. After very many changes a
 * browser refuses more for a while, with an exception or without, so it is asked until it agrees.
 */
export function setAddress(link: string): void {
  const hash = link.length > MAX_LENGTH ? "" : link;
  clearTimeout(waiting);
  try {
    if (location.hash !== hash) history.replaceState(null, "", hash || "#");
  } catch {
    // The test below sees it.
  }
  if (location.hash !== hash) waiting = window.setTimeout(() => setAddress(link), RETRY_MS);
}
