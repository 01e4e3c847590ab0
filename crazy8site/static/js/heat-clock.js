// Counts an event's clock down between the server's updates, and announces its last minute.
import { every, onPage } from "./lifecycle.js";
import { $, toast } from "./page.js";
import { onRegions } from "./regions.js";

const LAST_MINUTE = 60;
let readAt = Date.now();
let wasAnnounced = false;

function tick() {
  const { left, paused, lastMinute } = $("#heat")?.dataset ?? {};
  const face = $("#heat b");
  if (!face) return;
  const elapsed = paused === undefined ? (Date.now() - readAt) / 1000 : 0;
  const seconds = Math.max(0, Math.ceil(left - elapsed));
  const text = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  if (face.textContent !== text) face.textContent = text;
  const isLastMinute = Boolean(lastMinute) && seconds <= LAST_MINUTE;
  face.classList.toggle("last-minute", isLastMinute);
  if (isLastMinute && !wasAnnounced && seconds > LAST_MINUTE / 2) toast(lastMinute);
  wasAnnounced = isLastMinute;
}

onPage("#heat", () => {
  readAt = Date.now();
  onRegions((replaced) => {
    if (replaced.has("heat")) readAt = Date.now();
    tick();
  });
  every(250, tick);
  tick();
});
