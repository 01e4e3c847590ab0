// Tells each event once: in the feed, to screen readers, and by motion and sound.
import { onPage } from "../lifecycle.js";
import { readLines, showLine } from "../news.js";
import { $, $$, speak } from "../page.js";
import { onRegions } from "../regions.js";
import { markSeats } from "../seats.js";
import { animate } from "./motion.js";
import { buzz, sound } from "./sound.js";

const MOST_PERFORMED = 8; // more events than this is catching up, not watching
let told = -1; // the revision of the latest event told

/** Shows the lines that hold something new, and returns them with only their new events. */
function showNews() {
  const news = [];
  for (const line of readLines()) {
    const events = line.events.filter(({ revision }) => revision > told);
    if (!events.length) continue;
    showLine(line, events.length < line.events.length);
    news.push({ element: line.element, events });
  }
  told = Math.max(told, ...news.flatMap(({ events }) => events.map(({ revision }) => revision)));
  return news;
}

onPage("#table", () => {
  told = -1;
  onRegions((replaced) => {
    if (!replaced.has("now")) return;
    markSeats();
    const news = showNews();
    if (!news.length) return;
    speak(...news.map(({ element }) => element), ...$$("#status.mine"));
    const events = news.flatMap((line) => line.events);
    if (events.length > MOST_PERFORMED) return;
    events.forEach(animate);
    const audible = events.filter(({ kind, seat }) => kind !== "nudged" || seat === $("#table").dataset.seat);
    sound(...audible.map(({ kind }) => kind));
    if (audible.some(({ kind }) => kind === "nudged")) buzz(400);
  });
  markSeats();
  showNews();
});
