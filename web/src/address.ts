/** Keeps the browser's address up to date, so that reloading loses nothing. */

/** Safari refuses more than 100 changes of address in 10 seconds, which a held key can reach. */
const MAX_CHANGES: number = 80;
const PERIOD_MS: number = 10_000;

let recent: number[] = [];
let waiting: number | undefined;

/** Sets the part from `#` on: at once, or as soon as the browser allows. */
export function setAddress(link: string): void {
  const now = performance.now();
  recent = recent.filter((time) => now - time < PERIOD_MS);
  clearTimeout(waiting);
  if (recent.length < MAX_CHANGES) {
    recent.push(now);
    history.replaceState(null, "", link);
  } else {
    waiting = window.setTimeout(() => setAddress(link), PERIOD_MS / MAX_CHANGES);
  }
}
