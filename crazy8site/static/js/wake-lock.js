// Keeps the screen on at a page marked `data-awake`: a lobby, a table, an event or a TV.
//
// iOS grants the lock only inside a tap. So any tap on a live page takes it, in case it leads to one of those,
// and it is held from one page to the next.
import { onPage } from "./lifecycle.js";
import { $ } from "./page.js";

const LINGER_MS = 30_000; // once it is not needed
/** @type {WakeLockSentinel | undefined} */
let wakeLock;
let neededAt = 0;

/** A phone that is left at the podium may sleep, unless its event goes on. */
const isNeeded = () => Boolean($("[data-awake]") && !$("#table.over[hx-ext]"));

async function take() {
  neededAt = Date.now();
  if (document.hidden || (wakeLock && !wakeLock.released)) return;
  const granted = await navigator.wakeLock?.request("screen").catch(() => undefined);
  if (!granted) return;
  wakeLock?.release(); // two requests can overlap
  wakeLock = granted;
}

function takeIfNeeded() {
  if (isNeeded()) take();
}

setInterval(() => {
  if (isNeeded()) neededAt = Date.now();
  else if (Date.now() - neededAt > LINGER_MS && !wakeLock?.released) wakeLock?.release();
}, 1000);
document.addEventListener("click", () => $("[data-live]") && take(), { capture: true });
document.addEventListener("visibilitychange", takeIfNeeded);
onPage("body", takeIfNeeded);
