// Puts the server's regions into the page, each in place of the element with its id.
import { $ } from "./page.js";

/** @type {Map<string, string>} */
const lastShown = new Map();
/** @type {((replaced: Set<string>) => void)[]} */
const listeners = [];
let leaving = false;

/** @param {(replaced: Set<string>) => void} listener gets the ids that were replaced, before focus is put back */
export function onRegions(listener) {
  listeners.push(listener);
}

export function reload() {
  if ($("#leave.htmx-request")) return; // its answer will say where to go
  if (!leaving) location.reload();
  leaving = true;
}
// A page on its way somewhere else must not be called back by its socket closing.
addEventListener("beforeunload", () => {
  leaving = true;
  setTimeout(() => (leaving = false), 5000); // a download leaves the page where it is
});

/** @param {string} html */
export function showRegions(html) {
  const parsed = document.createElement("template");
  parsed.innerHTML = html;
  const phase = parsed.content.getElementById("phase");
  if (phase && phase.dataset.phase !== $("#phase").dataset.phase) return reload();
  /** @param {Document | DocumentFragment} within */
  const revision = (within) => Number(within.getElementById("now")?.dataset.revision);
  if (revision(parsed.content) < revision(document)) return;

  const focused = document.activeElement;
  const replaced = new Set();
  for (const { id, outerHTML } of parsed.content.children) {
    const old = document.getElementById(id);
    if (!old || lastShown.get(id) === outerHTML) continue;
    lastShown.set(id, outerHTML);
    htmx.swap(old, outerHTML, { swapStyle: "outerHTML", swapDelay: 0, settleDelay: 0 });
    replaced.add(id);
  }
  for (const listener of listeners) listener(replaced);
  if (focused?.id && document.activeElement === document.body) {
    document.getElementById(focused.id)?.focus({ preventScroll: true });
  }
}
