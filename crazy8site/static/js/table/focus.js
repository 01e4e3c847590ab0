// When the control that has the focus goes away, the focus goes to the hand and not to the top of the page.
import { forThisPage, listen, onPage } from "../lifecycle.js";
import { $ } from "../page.js";

/** @type {Element | null} */
let focused = null;

export function focusTable() {
  ($("#verdict") ?? $("#hand-room") ?? $(".felt")).focus({ preventScroll: true });
}

function rescue() {
  const active = document.activeElement;
  if (!focused || (active !== document.body && active !== focused) || focused.getClientRects().length) return;
  // Not the card that takes its place, which a second press of Enter would play.
  focusTable();
}

onPage("#table[hx-ext]", () => {
  focused = null;
  listen(document, "focusin", () => (focused = document.activeElement));
  forThisPage(new MutationObserver(rescue)).observe($("#table"), {
    subtree: true,
    childList: true,
    attributeFilter: ["hidden"],
  });
});
