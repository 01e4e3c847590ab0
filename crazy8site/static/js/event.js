// An event's page, which takes its player to each new table.
import "./display.js";
import "./heat-clock.js";
import "./live.js";
import { $ } from "./page.js";
import { onRegions } from "./regions.js";

const KEY = "last table of an event";
const DOUBLE_TAP_MS = 800;
let lastTap = 0;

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

// Resume takes the place of Pause, so the second tap of a double tap must not reach it.
document.addEventListener(
  "click",
  (event) => {
    if (!(/** @type {Element} */ (event.target).closest("#controls button"))) return;
    if (Date.now() - lastTap < DOUBLE_TAP_MS) event.stopPropagation();
    lastTap = Date.now();
  },
  { capture: true },
);

onRegions(goToMyTable);
goToMyTable();
