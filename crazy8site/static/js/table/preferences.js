// The form in the menu is the one copy of the preferences, and htmx saves it when it changes.
import { $ } from "../page.js";

const box = (name) => $("#preferences")?.elements[name];

export const prefers = (name) => Boolean(box(name)?.checked);

export function toggle(name) {
  box(name)?.click();
}

export function onPreferences(listener) {
  $("#preferences")?.addEventListener("change", listener);
}
