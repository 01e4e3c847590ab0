// The page where people wait for a game.
import { every, listen, onPage } from "./lifecycle.js";
import "./chat.js";
import { contributionTo } from "./fairness.js";
import { $ } from "./page.js";
import { onRegions } from "./regions.js";

const RETRY_MS = 2000;
const DOUBLE_TAP_MS = 600;
let botAddedAt = -DOUBLE_TAP_MS;
let sending = false;

/** Sends this browser's share of the shuffle, again and again until the lobby shows that it has it. */
async function contribute() {
  const { hash, contribute: url } = $("#lobby")?.dataset ?? {};
  const root = $("[data-live]");
  if (sending || !url) return;
  sending = true;
  const values = { contribution: contributionTo(root.dataset.slug, hash) };
  await htmx.ajax("post", url, { source: root, swap: "none", values }).catch(() => {});
  setTimeout(() => {
    sending = false;
    contribute();
  }, RETRY_MS);
}

// The server starts a full Quick game by itself. This only shows the seconds going by.
function countDown() {
  const seconds = $("#countdown");
  if (seconds) seconds.textContent = String(Math.max(0, Number(seconds.textContent) - 1));
}

/**
 * On a fast line, the first tap's answer can arrive before the second, which the server would then take as meant.
 * @param {MouseEvent} event
 */
function dropSecondTapOnABot(event) {
  if (!(event.target instanceof Element && event.target.closest("#lobby [name=level]"))) return;
  if (event.timeStamp - botAddedAt < DOUBLE_TAP_MS) event.stopPropagation();
  else botAddedAt = event.timeStamp;
}

onPage("#lobby", () => {
  listen(document, "click", dropSecondTapOnABot, true);
  onRegions(contribute);
  contribute();
  every(1000, countDown);
});
