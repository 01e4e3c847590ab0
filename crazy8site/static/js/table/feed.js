// Each event once: into the list on the felt, to screen readers, and to motion and sound.
import { $, $$, speak } from "../page.js";
import { onRegions } from "../regions.js";
import { markSeats } from "../seats.js";
import { animate } from "./motion.js";
import { sound } from "./sound.js";

const LINES_KEPT = 8;
const FOLLOW_ONS = ["passed", "skipped", "reversed", "threatened", "cancelled", "new_round", "won"];
const MOST_PERFORMED = 8; // more than this is catching up, not watching
let told = -1; // the revision of the latest event told

function takeNews() {
  const news = $$("#now li").map((element) => {
    const [revision, kind, seat, number, target] = element.dataset.event.split(" ");
    return { element, revision: Number(revision), kind, seat, number: Number(number), target };
  });
  const unseen = news.filter(({ revision }) => revision > told);
  told = unseen.at(-1)?.revision ?? told;
  return unseen;
}

function list(news) {
  const feed = $("#feed");
  for (const { element, kind } of news) {
    if (!FOLLOW_ONS.includes(kind) || !feed.lastChild) feed.append(document.createElement("li"));
    feed.lastChild.append(...element.cloneNode(true).childNodes, " ");
  }
  while (feed.children.length > LINES_KEPT) feed.firstChild.remove();
}

onRegions((replaced) => {
  if (!replaced.has("now")) return;
  markSeats();
  const news = takeNews();
  if (!news.length) return;
  list(news);
  speak(...news.map(({ element }) => element), ...$$("#status.mine"));
  if (news.length > MOST_PERFORMED) return;
  news.forEach(animate);
  sound(...news.map(({ kind }) => kind));
});
markSeats();
list(takeNews());
