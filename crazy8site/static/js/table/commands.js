import { send } from "../live.js";
import { $, $$, toast } from "../page.js";
import { onRegions } from "../regions.js";
import { serverTime } from "./clock.js";

const DOUBLE_CLICK_MS = 350;
let lastSent = 0;

/** Sends a command, and marks the elements it came from until the server answers. */
export function command(fields, ...from) {
  if (!send({ ...fields, token: Number($("#now").dataset.token), sent: serverTime() })) {
    return toast($("#toast").dataset.failed);
  }
  lastSent = performance.now();
  for (const element of from) element.classList.add("sent");
}

/** The answer can come between the two halves of a double click, and put another card under the finger. */
export const isEcho = (click) => click.detail > 1 && performance.now() - lastSent < DOUBLE_CLICK_MS;

function settle() {
  for (const element of $$(".sent")) element.classList.remove("sent");
}

$("#table").addEventListener("answered", settle);
onRegions((replaced) => replaced.has("now") && settle());
