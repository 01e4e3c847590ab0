// The classes that arrange the page as a whole. Older browsers lack :has(), which could do without them.
import { $ } from "../page.js";
import { onRegions } from "../regions.js";
import { fitSeats } from "../seats.js";

const table = $("#table");

function followPanel() {
  const hasJustEnded = Boolean($("#verdict")) && !table.matches(".over");
  table.classList.toggle("over", Boolean($("#verdict")));
  table.classList.toggle("has-notice", !$("#panel").hidden);
  if (hasJustEnded && !document.activeElement?.matches("input")) $("#verdict").focus();
}

onRegions((replaced) => {
  followPanel();
  if (replaced.has("force") || [...replaced].some((id) => id.startsWith("who-"))) fitSeats();
});
followPanel();

// The prompt's size changes with the text's. Waiting a frame keeps the observer from setting itself off.
const observer = new ResizeObserver(() => requestAnimationFrame(fitSeats));
observer.observe($(".felt"));
observer.observe($(".prompt"));
fitSeats();
