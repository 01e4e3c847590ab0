// Controls that stand for others: the stock for Draw, and two buttons for preferences. Also drawing for me.
import { listen, on, onLeaving, onPage } from "../lifecycle.js";
import { $ } from "../page.js";
import { onRegions } from "../regions.js";
import { onSettled } from "./commands.js";
import { onPreferences, prefers, toggle } from "./preferences.js";
import { pressIfSeen } from "./taps.js";

const AUTO_DRAW_MS = 450; // long enough to see why
let autoDraw = 0;

function refresh() {
  $("#mute")?.setAttribute("aria-pressed", !prefers("sound"));
  clearTimeout(autoDraw);
  // Not in a hidden tab, which would keep an absent player's seat going for ever.
  if (prefers("auto_draw") && !document.hidden && $("#act[data-stuck]")) {
    autoDraw = setTimeout(() => $("#act[data-stuck]")?.click(), AUTO_DRAW_MS);
  }
}

onPage("#table[hx-ext]", () => {
  onLeaving(() => clearTimeout(autoDraw));
  on("click", "#stock", () => pressIfSeen($("#act[value=draw]")));
  on("click", "#sort", () => toggle("sort_by_rank"));
  on("click", "#mute", () => toggle("sound"));

  // A pace that did not reach the server goes back to the one that the table has.
  onSettled(({ source }, wasTaken) => {
    if (wasTaken || !(source instanceof HTMLSelectElement)) return;
    for (const option of source.options) option.selected = option.defaultSelected;
  });

  onRegions((replaced) => (replaced.has("act") || replaced.has("hand")) && refresh());
  onPreferences(refresh);
  listen(document, "visibilitychange", refresh);
  refresh();
});
