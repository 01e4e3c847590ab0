// The timer, and the buttons that wait for their moment. All by the server's clock, never the device's.
import { $, $$ } from "../page.js";
import { onRegions } from "../regions.js";

const SHORT_SECONDS = 5;
let offset;

export const serverTime = () => offset + performance.now() / 1000;

function synchronise() {
  offset = Number($("#now").dataset.time) - performance.now() / 1000;
}

function tick() {
  const { since, deadline } = $("#now").dataset;
  const clock = $("#clock");
  clock.hidden = !deadline;
  if (deadline) {
    const left = Math.max(0, deadline - serverTime());
    clock.textContent = `${Math.ceil(left)} s`;
    clock.style.setProperty("--left", `${(100 * left) / (deadline - since)}%`);
    clock.classList.toggle("short", left <= SHORT_SECONDS);
  }
  for (const button of $$("#offers button")) {
    const { at, after } = button.dataset;
    button.hidden = serverTime() < (at ? Number(at) : Number(since) + Number(after));
  }
}

onRegions((replaced) => {
  if (replaced.has("now")) synchronise();
  tick();
});
synchronise();
tick();
setInterval(tick, 100);
