// Numbers the names in the order in which they are tapped. They stay where they are, so no tap lands on another.
import { on, onPage } from "./lifecycle.js";
import { $, $$ } from "./page.js";

/** @returns {string[]} */
const order = () => $("#finishers [name=order]").value.split(" ").filter(Boolean);

function showPlaces() {
  for (const button of $$(".finishers button")) {
    const place = order().indexOf(button.value) + 1;
    button.setAttribute("aria-pressed", String(place > 0));
    $("b", button).textContent = place || "";
  }
}

onPage("#finishers", () => {
  on("click", ".finishers button", ({ value }) => {
    const next = order().includes(value) ? order().filter((key) => key !== value) : [...order(), value];
    $("#finishers [name=order]").value = next.join(" ");
    showPlaces();
  });
  showPlaces();
});
