// Puts the server's regions into the page, each in place of the element with its id.
import { onPage, subscribe } from "./lifecycle.js";
import { followLead, refresh } from "./navigation.js";
import { $ } from "./page.js";
import { noteUnsaved, restoreFocus } from "./unsaved.js";

/** @type {Map<string, string>} */
const lastShown = new Map();
/** @type {Set<(replaced: Set<string>) => void>} */
const listeners = new Set();

/** @param {(replaced: Set<string>) => void} listener gets the ids that were replaced, before focus is put back */
export function onRegions(listener) {
  subscribe(listeners, listener);
}

/** @param {string} html */
export function showRegions(html) {
  const parsed = document.createElement("template");
  parsed.innerHTML = html;
  followLead(parsed.content);
  const phase = parsed.content.getElementById("phase");
  if (phase && !phase.isEqualNode($("#phase"))) return refresh();
  /** @param {Document | DocumentFragment} within */
  const revision = (within) => Number(within.getElementById("now")?.dataset.revision);
  if (revision(parsed.content) < revision(document)) return;

  const focused = document.activeElement;
  const replaced = new Set();
  for (const { id, outerHTML } of parsed.content.children) {
    const old = document.getElementById(id);
    if (!old || lastShown.get(id) === outerHTML) continue;
    lastShown.set(id, outerHTML);
    const restoreUnsaved = noteUnsaved(old);
    htmx.swap(old, outerHTML, { swapStyle: "outerHTML", swapDelay: 0, settleDelay: 0 });
    restoreUnsaved($(`#${id}`));
    replaced.add(id);
  }
  for (const listener of listeners) listener(replaced);
  restoreFocus(focused);
}

onPage("body", () => {
  lastShown.clear();
  followLead(document);
});
