// The timer, and the buttons that wait for their moment. All by the server's clock, never the device's.
import { every, onPage } from "../lifecycle.js";
import { $, $$ } from "../page.js";
import { onRegions } from "../regions.js";

const SHORT_SECONDS = 5;
const READINGS_KEPT = 3;
/** @type {number[]} how far the server's clock was ahead of the device's, by each of the latest updates */
let readings = [];

// This counts from Date.now(), since iOS stops performance.now() while the phone sleeps. An update that was
// held up on the way reads low, so the highest reading is the best.
export const serverTime = () => Date.now() / 1000 + Math.max(...readings);

function synchronise() {
  readings = [...readings, Number($("#now").dataset.time) - Date.now() / 1000].slice(-READINGS_KEPT);
}

/**
 * @param {HTMLElement} element
 * @param {boolean} shown
 */
function reveal(element, shown) {
  if (element.hidden === shown) element.hidden = !shown;
}

function tick() {
  const { since, deadline } = $("#now").dataset;
  const clock = $("#clock");
  reveal(clock, Boolean(deadline));
  const left = Math.max(0, Math.ceil(deadline - serverTime()));
  if (deadline && clock.textContent !== `${left} s`) {
    clock.textContent = `${left} s`;
    clock.style.setProperty("--left", `${(100 * left) / (deadline - since)}%`);
    clock.classList.toggle("short", left <= SHORT_SECONDS);
  }
  for (const button of $$("#offers button")) {
    const { at, after } = button.dataset;
    reveal(button, serverTime() >= (at ? Number(at) : Number(since) + Number(after)));
  }
  if ($("#offers")) reveal($("#offers"), Boolean($("#offers button:not([hidden])")));
}

onPage("#table", () => {
  onRegions((replaced) => {
    if (replaced.has("now")) synchronise();
    tick();
  });
  synchronise();
  tick();
  every(100, tick);
});
