// The front page.
import { hasContributedTo } from "./fairness.js";
import "./live.js";
import { $, $$, on } from "./page.js";

function showMinutes() {
  const { level, preset } = $("#bot-game").elements;
  for (const minutes of $$("[data-choice]"))
    minutes.hidden = minutes.dataset.choice !== `${level.value} ${preset.value}`;
}
on("change", "#bot-game", showMinutes);
addEventListener("pageshow", () => setTimeout(showMinutes)); // after Back has put the earlier choices back

// Back shows this page as it was, offering a deal that has since been played. It asks for another.
addEventListener("pageshow", () => {
  if (hasContributedTo($("#deal [data-slug]").dataset.slug)) htmx.trigger("#deal", "spent");
});
