// Keeps what a person has opened, typed or focused while the server's HTML around it is replaced.
import { $$ } from "./page.js";

const KEPT = "details, input:not([type=hidden], [type=checkbox], [readonly])";

/**
 * The same for an element and for its replacement.
 * @param {any} element
 */
function keyOf(element) {
  if (element.id) return element.id;
  return element.matches("details")
    ? element.firstElementChild.textContent
    : `${element.form?.id} ${element.name} ${element.type === "radio" ? element.value : ""}`;
}

/**
 * Notes them, and returns a function that puts them back in the replacement.
 * @param {Element} old
 * @returns {(replacement: Element) => void}
 */
export function noteUnsaved(old) {
  const before = new Map($$(KEPT, /** @type {any} */ (old)).map((element) => [keyOf(element), element]));
  const focused = document.activeElement;
  return (replacement) => {
    for (const element of before.size ? $$(KEPT, /** @type {any} */ (replacement)) : []) {
      const earlier = before.get(keyOf(element));
      if (!earlier) continue;
      if (element.matches("details")) element.open = earlier.open;
      else if (element.type === "radio") element.checked = earlier.checked;
      else if (earlier.value !== earlier.defaultValue) element.value = earlier.value;
      if (earlier === focused) {
        element.dataset.hadFocus = ""; // it may be hidden, until its page's scripts see this
        element.focus({ preventScroll: true });
      }
      if (earlier.firstElementChild === focused) element.firstElementChild.focus({ preventScroll: true });
    }
  };
}

/** @param {Element | null} focused What had the focus before a replacement. */
export function restoreFocus(focused) {
  if (focused?.id && document.activeElement === document.body) {
    document.getElementById(focused.id)?.focus({ preventScroll: true });
  }
}
