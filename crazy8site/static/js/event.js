// An event's page, which takes its player to each new table.
import "./display.js";
import "./heat-clock.js";
import "./live.js";
import { $, $$ } from "./page.js";
import { onRegions } from "./regions.js";

const KEY = "last table of an event";
const DOUBLE_TAP_MS = 800;
let hasTapped = false;

/** Once for each table, so that a player can come back here in mid-game. */
function goToMyTable() {
  const { table } = $("#my_entry").dataset;
  if (!table) return;
  try {
    if (sessionStorage.getItem(KEY) === table) return;
    sessionStorage.setItem(KEY, table);
  } catch {} // a private window may refuse
  location.assign(table);
}

// The answer to a tap can put another button under the finger, as Resume replaces Pause. So new buttons ignore taps
// for a moment. A second tap that comes before the answer repeats the first, which the server ignores.
onRegions((replaced) => {
  if (!hasTapped || !replaced.has("controls")) return;
  for (const button of $$("#controls button")) {
    button.setAttribute("aria-disabled", "true"); // unlike `disabled`, it lets the button keep the focus
    setTimeout(() => button.removeAttribute("aria-disabled"), DOUBLE_TAP_MS);
  }
});
document.addEventListener(
  "click",
  (event) => {
    const button = /** @type {Element} */ (event.target).closest("#controls button");
    if (!button) return;
    hasTapped = true;
    if (button.hasAttribute("aria-disabled")) event.stopPropagation();
  },
  { capture: true },
);

onRegions(goToMyTable);
goToMyTable();
