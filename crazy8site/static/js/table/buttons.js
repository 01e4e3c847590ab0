import { $, on } from "../page.js";
import { onRegions } from "../regions.js";
import { onPreferences, prefers, toggle } from "./preferences.js";

const AUTO_DRAW_MS = 450; // long enough to see why
let armed = false;
let autoDraw;

/** "Last card!" can be pressed ahead of a play, which then carries the call. */
export function arm(value) {
  armed = value;
  $("#last[aria-pressed]")?.setAttribute("aria-pressed", armed);
  $("#selection [name=announce]")?.setAttribute("value", armed);
}

on("click", "#last[aria-pressed]", () => arm(!armed));
on("click", "#stock", () => $("#act[value=draw]")?.click());
on("click", "#sort", () => toggle("sort_by_rank"));
on("click", "#mute", () => toggle("sound"));

function refresh() {
  arm(armed);
  $("#mute")?.setAttribute("aria-pressed", !prefers("sound"));
  clearTimeout(autoDraw);
  // Not in a hidden tab, which would keep an absent player's seat going for ever.
  if (prefers("auto_draw") && !document.hidden && $("#act[data-stuck]")) {
    autoDraw = setTimeout(() => $("#act[data-stuck]")?.click(), AUTO_DRAW_MS);
  }
}

onRegions((replaced) => (replaced.has("last") || replaced.has("act") || replaced.has("hand")) && refresh());
onPreferences(refresh);
document.addEventListener("visibilitychange", refresh);
refresh();
