/** Keeps the link of the present sheet in the browser's address. */

/** Firefox refuses an address of over 1 MiB. */
const MAX_LENGTH: number = 1_000_000;
const RETRY_MS: number = 1000;

let waiting: number | undefined;

/**
 * Sets the part from `#` on, or clears it if the link is too long. Browsers limit the rate of
 * such changes, some by throwing and some silently, so this retries until the address matches.
 */
export function setAddress(link: string): void {
  const hash = link.length > MAX_LENGTH ? "" : link;
  clearTimeout(waiting);
  try {
    if (location.hash !== hash) history.replaceState(null, "", hash || "#");
  } catch {
    // The comparison below notices the failure.
  }
  if (location.hash !== hash) waiting = window.setTimeout(() => setAddress(link), RETRY_MS);
}
