// The form in the menu is the one copy of the preferences, and htmx saves it when it changes.
import { $ } from "../page.js";

const box = (/** @type {string} */ name) => $("#preferences")?.elements[name];

export const prefers = (/** @type {string} */ name) => Boolean(box(name)?.checked);

/** @param {string} name */
export function toggle(name) {
  box(name)?.click();
}

/** @param {() => void} listener */
export function onPreferences(listener) {
  $("#preferences")?.addEventListener("change", listener);
}
