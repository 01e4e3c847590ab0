// Says that it is my turn beyond the page itself, and keeps the screen on while the game runs.
import { $ } from "../page.js";
import { onRegions } from "../regions.js";
import { buzz, sound } from "./sound.js";

const title = document.title;
let wasMyTurn = false;
/** @type {WakeLockSentinel | undefined} */
let wakeLock;

function followTurn() {
  const myTurn = Boolean($("#status.mine"));
  document.title = myTurn ? `▶ ${$("#table").dataset.yourTurn} · ${title}` : title;
  if (myTurn && !wasMyTurn) {
    queueMicrotask(() => sound("my_turn")); // after the sounds of the move that led to it
    buzz(60);
  }
  wasMyTurn = myTurn;
}

const isRunning = () => $("#now").dataset.turn !== "";

async function stayAwake() {
  if (!isRunning() || document.hidden || (wakeLock && !wakeLock.released)) return;
  const granted = await navigator.wakeLock?.request("screen").catch(() => undefined);
  if (!granted) return;
  wakeLock?.release(); // two requests can overlap
  wakeLock = granted;
}

onRegions(() => {
  followTurn();
  if (!isRunning()) wakeLock?.release();
});
// iOS grants the lock only inside a tap. Other browsers also grant it to someone who is only watching.
document.addEventListener("click", stayAwake, { capture: true });
document.addEventListener("visibilitychange", stayAwake);
followTurn();
stayAwake();
