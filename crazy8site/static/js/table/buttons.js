import { $, on } from "../page.js";
import { onRegions } from "../regions.js";
import { command, isEcho } from "./commands.js";
import { onPreferences, prefers, toggle } from "./preferences.js";

const AUTO_DRAW_MS = 450; // long enough to see why
let armed = false;
let autoDraw;

/** Whether "Last card!" was pressed ahead of this play. It has to be pressed again for the next. */
export function takeArmed() {
  const was = armed;
  arm(false);
  return was;
}

function arm(value) {
  armed = value;
  $("#last[aria-pressed]")?.setAttribute("aria-pressed", armed);
}

on("click", "[data-do]", (button, event) => {
  const { do: verb, target, confirm: question } = button.dataset;
  if (button.id === "act" && isEcho(event)) return;
  if (question && !confirm(question)) return;
  command({ do: verb, target: target && Number(target) }, button);
});
on("click", "#last[aria-pressed]", () => arm(!armed));
on("click", "#stock", (_, event) => isEcho(event) || $("#act[data-do=draw]")?.click());
on("change", "#pace", ({ value }) => command({ do: "pace", value }));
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
