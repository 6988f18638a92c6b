/** Functions that copy a puzzle's settings with some of them changed, removed or picked out. */

import { type Key, LAYOUT_KEYS, type Settings } from "./protocol";

/** The settings that each form of board has for itself. */
export const FORM_KEYS: readonly Key[] = [...LAYOUT_KEYS, "costs"];

/** Settings with new values. An empty one is removed. */
export function patched(settings: Settings, patch: Settings): Settings {
  return Object.fromEntries(Object.entries({ ...settings, ...patch }).filter(([, text]) => text));
}

export function without(settings: Settings, keys: readonly Key[]): Settings {
  return patched(settings, Object.fromEntries(keys.map((key) => [key, ""])));
}

export function only(settings: Settings, keys: readonly Key[]): Settings {
  return patched({}, Object.fromEntries(keys.map((key) => [key, settings[key]])));
}
