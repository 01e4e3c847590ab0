// Arranges the page as a whole. Older browsers lack :has() and container queries, which could do some of this.
import { forThisPage, onPage } from "../lifecycle.js";
import { $ } from "../page.js";
import { onRegions } from "../regions.js";
import { fitSeats } from "../seats.js";

function followPanel() {
  const table = $("#table");
  const hasJustEnded = Boolean($("#verdict")) && !table.matches(".over");
  table.classList.toggle("over", Boolean($("#verdict")));
  table.classList.toggle("has-notice", !$("#panel").hidden);
  if (hasJustEnded && !document.activeElement?.matches("input")) $("#verdict").focus();
}

/** The feed always has room for the whole of its newest line. */
function fitFeed() {
  $("#feed").style.minHeight = `${$("#feed li")?.offsetHeight ?? 0}px`;
}

function fit() {
  fitFeed();
  fitSeats();
}

onPage("#table", () => {
  onRegions((replaced) => {
    followPanel();
    if (replaced.has("now")) fitFeed();
    if (replaced.has("force") || [...replaced].some((id) => id.startsWith("who-"))) fitSeats();
  });
  followPanel();

  // The prompt's size changes with the text's. Waiting a frame keeps the observer from setting itself off.
  const observer = forThisPage(new ResizeObserver(() => requestAnimationFrame(() => $("#table") && fit())));
  observer.observe($(".felt"));
  observer.observe($(".prompt"));
  fit();
});
