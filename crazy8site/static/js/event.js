// An event's page.
import "./heat-clock.js";
import { listen, onPage } from "./lifecycle.js";
import { $$ } from "./page.js";
import { onRegions } from "./regions.js";

const DOUBLE_TAP_MS = 800;
let hasTapped = false;

// The answer to a tap can put another button under the finger, as Resume replaces Pause. So new buttons ignore taps
// for a moment. A second tap that comes before the answer repeats the first, which the server ignores.
onPage("#my_entry", () => {
  onRegions((replaced) => {
    if (!hasTapped || !replaced.has("controls")) return;
    for (const button of $$("#controls button")) {
      button.setAttribute("aria-disabled", "true"); // unlike `disabled`, it lets the button keep the focus
      setTimeout(() => button.removeAttribute("aria-disabled"), DOUBLE_TAP_MS);
    }
  });
  listen(
    document,
    "click",
    (event) => {
      const button = event.target.closest("#controls button");
      if (!button) return;
      hasTapped = true;
      if (button.hasAttribute("aria-disabled")) event.stopPropagation();
    },
    true,
  );
});
