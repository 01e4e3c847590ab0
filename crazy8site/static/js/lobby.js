import "./chat.js";
import { contributionTo } from "./fairness.js";
import "./live.js";
import { $ } from "./page.js";
import { onRegions } from "./regions.js";

const root = $("[data-live]");
let busy = false;
let started = false;

/** Adds to the shuffle, and then starts a game that was asked for in one click. */
async function settleIn() {
  if (busy) return;
  busy = true;
  const { hash, contribute, start } = $("#lobby").dataset;
  const post = (url, values) => htmx.ajax("POST", url, { source: root, swap: "none", values });
  try {
    if (contribute) await post(contribute, { contribution: contributionTo(root.dataset.slug, hash) });
    if (start && !started) {
      await post(start);
      started = true;
    }
  } catch {
    setTimeout(settleIn, 2000);
  }
  busy = false;
}

onRegions((replaced) => replaced.has("lobby") && settleIn());
settleIn();
