// After three turns with nothing to play, offers once to draw for me. It stays until I answer or next play.
import { on, onPage } from "../lifecycle.js";
import { $, keep, recall, speak } from "../page.js";
import { onRegions } from "../regions.js";
import { prefers, toggle } from "./preferences.js";

const STUCK_TURNS = 3;
const OFFERED = "drawing offered";
const stuckTurns = new Set(); // by the turn's token
let cardsBefore = 0;
let wasOffered = recall(OFFERED, false);

function refresh() {
  const offer = $("#draw-offer");
  const cards = $("#hand").childElementCount;
  if ($("#verdict") || prefers("auto_draw") || cards < cardsBefore) offer.hidden = true;
  cardsBefore = cards;
  if (!$("#act[data-stuck][value=draw]") || $("#stock .penalty")) return;
  stuckTurns.add($("#now").dataset.token);
  if (stuckTurns.size < STUCK_TURNS || prefers("auto_draw") || wasOffered) return;
  wasOffered = true;
  keep(OFFERED, true);
  offer.hidden = false;
  speak($("p", offer));
}

onPage("#draw-offer", () => {
  stuckTurns.clear();
  cardsBefore = 0;
  onRegions(refresh);
  on("click", "#draw-offer button", (/** @type {HTMLElement} */ button) => {
    $("#draw-offer").hidden = true;
    if (button.id === "draw-offer-yes" && !prefers("auto_draw")) toggle("auto_draw");
  });
  refresh();
});
