// What every command gets on its way out. The templates declare the commands, and htmx sends them.
import { $, $$ } from "../page.js";
import { onRegions } from "../regions.js";
import { COMMAND_PATH } from "../socket-extension.js";
import { serverTime } from "./clock.js";

const DOUBLE_CLICK_MS = 350;
let lastSent = 0;

// A command says which turn it answers and when it was clicked, so that the server can drop a late one.
document.addEventListener("htmx:configRequest", (event) => {
  const { path, parameters, elt } = /** @type {CustomEvent} */ (event).detail;
  if (path !== COMMAND_PATH) return;
  parameters.token = $("#now").dataset.token;
  parameters.sent = serverTime().toFixed(2);
  lastSent = performance.now();
  if (elt.matches("button")) elt.classList.add("sent");
});

// The answer can come between the two halves of a double click, and put another move under the finger.
document.addEventListener(
  "click",
  (event) => {
    const isEcho = event.detail > 1 && performance.now() - lastSent < DOUBLE_CLICK_MS;
    if (isEcho && event.target instanceof Element && event.target.closest("#act, #stock, #hand .card")) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  { capture: true },
);

function settle() {
  for (const element of $$(".sent")) element.classList.remove("sent");
}

$("#table").addEventListener("answered", settle);
onRegions((/** @type {Set<string>} */ replaced) => replaced.has("now") && settle());
