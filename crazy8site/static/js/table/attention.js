// Says that it is my turn beyond the page itself, and keeps the screen on while the game runs.
import { $ } from "../page.js";
import { onRegions } from "../regions.js";
import { sound } from "./sound.js";

const title = document.title;
let wasMyTurn = false;
let wakeLock = null;

function followTurn() {
  const myTurn = Boolean($("#status.mine"));
  document.title = myTurn ? `▶ ${$("#table").dataset.yourTurn} · ${title}` : title;
  if (myTurn && !wasMyTurn) {
    queueMicrotask(() => sound("my_turn")); // after the sounds of the move that led to it
    if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(60);
  }
  wasMyTurn = myTurn;
}

function stayAwake() {
  const wanted = $("#now").dataset.turn !== "" && !document.hidden;
  if (wanted && !wakeLock) wakeLock = navigator.wakeLock?.request("screen").catch(() => {});
  if (!wanted) {
    wakeLock?.then((lock) => lock?.release());
    wakeLock = null;
  }
}

let wasOver = Boolean($("#verdict"));
onRegions(() => {
  followTurn();
  stayAwake();
  if (!wasOver && $("#verdict") && !document.activeElement.matches("input")) $("#verdict").focus();
  wasOver = Boolean($("#verdict"));
});
document.addEventListener("visibilitychange", stayAwake);
followTurn();
stayAwake();
