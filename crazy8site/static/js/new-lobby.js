// The form for a table's options: what follows from a choice is shown as it is made.
import { listen, on, onPage } from "./lifecycle.js";
import { $, $$ } from "./page.js";

function refresh() {
  const { elements } = $("#new-lobby");
  for (const estimate of $$("[data-preset]"))
    estimate.hidden = estimate.dataset.preset !== elements.preset.value;
  for (const option of $$(".options label")) option.classList.toggle("chosen", $("input", option).checked);
  // A choice that was refused stays selectable, so that the form is sent as it is shown.
  const noTimer = $("[value=none]", elements.timer);
  if (noTimer) noTimer.disabled = elements.visibility.value === "public" && !noTimer.selected;
}

onPage("#new-lobby", () => {
  const { elements } = $("#new-lobby");
  on("change", "[name=visibility]", () => {
    elements.timer.value = elements.visibility.value === "public" ? "30" : "none";
  });
  on("change", "#new-lobby", refresh);
  listen(window, "pageshow", refresh); // after Back has put the earlier choices back
  refresh();
});
