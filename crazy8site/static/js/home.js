// The forms that start a game against bots.

import { hasContributedTo } from "./fairness.js";
import { after, listen, on, onPage } from "./lifecycle.js";
import { $, $$ } from "./page.js";

function showMinutes() {
  const { level, preset } = $("#bot-game").elements; // the front page has neither, and one estimate
  for (const minutes of $$("[data-choice]"))
    minutes.hidden = minutes.dataset.choice !== `${level.value} ${preset.value}`;
}
onPage("#bot-game", () => {
  on("change", "#bot-game", showMinutes);
  listen(window, "pageshow", () => after(0, showMinutes)); // after Back has put the earlier choices back

  // Back shows this page as it was, offering a deal that has since been played. It asks for another.
  listen(window, "pageshow", () => {
    if (hasContributedTo($("#deal [data-slug]").dataset.slug)) htmx.trigger("#deal", "spent");
  });
});
