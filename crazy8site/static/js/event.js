// An event's page, which takes its player to each new table.
import "./display.js";
import "./heat-clock.js";
import "./live.js";
import { $ } from "./page.js";
import { onRegions } from "./regions.js";

const KEY = "last table of an event";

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

onRegions(goToMyTable);
goToMyTable();
