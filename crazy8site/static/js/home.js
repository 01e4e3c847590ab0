// The front page.
import { hasContributedTo } from "./fairness.js";
import "./live.js";
import { $ } from "./page.js";

// Back shows this page as it was, offering a deal that has since been played. It asks for another.
addEventListener("pageshow", () => {
  if (hasContributedTo($("#deal [data-slug]").dataset.slug)) htmx.trigger("#deal", "spent");
});
