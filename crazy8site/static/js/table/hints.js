// Shows each hint once, when it first matters. In a first game, the bots wait while the deal or a new round is told.
import { after, on, onPage } from "../lifecycle.js";
import { readLines } from "../news.js";
import { $, $$, keep, recall, speak, toast } from "../page.js";
import { onRegions } from "../regions.js";
import { isWaitingFor, onSent, onSettled, TURN_VERBS } from "./commands.js";
import { onPreferences, prefers, toggle } from "./preferences.js";

/** @type {Record<string, string>} the hint for what someone else has just done */
const AFTER_EVENTS = { new_round: "countdown", skipped: "ace", reversed: "four" };

const RETRY_MS = 1000;
const DOUBLE_TAP_MS = 500;

/** @type {Set<string>} */
let seen = new Set();
/** @type {string[]} */
let witnessed = [];
/** @type {HTMLElement | undefined} */
let showing;
let tappedAt = -DOUBLE_TAP_MS;

/** A first game starts afresh, whatever someone else has seen on this device. */
const firstGame = () => ($("#table[data-learning]") ? $("#table").dataset.live : "");

function noteEvents() {
  const mine = $("#table").dataset.seat;
  for (const { kind, seat } of readLines().flatMap((line) => line.events)) {
    const isMyOwnRound = kind === "new_round" && seat === mine;
    if (AFTER_EVENTS[kind] && !isMyOwnRound) witnessed = [...new Set([...witnessed, AFTER_EVENTS[kind]])];
  }
}

function wanted() {
  if (!prefers("hints") || $("#verdict")) return undefined;
  const round = `round-${$(".own [data-round]")?.dataset.round}`;
  const onTurn = $("#hand").dataset.hints?.split(" ") ?? [];
  // Nobody can take a first turn without the basic rule, so the goal gives way to it and comes back after.
  const first = onTurn.includes("follow") && !$("#ready[name]") ? ["follow"] : [];
  const cues = [...first, round, ...onTurn, ...(seen.has("follow") ? witnessed : [])];
  const unseen = cues.filter((cue) => !seen.has(cue)).map((cue) => $(`[data-hint="${cue}"]`));
  return unseen.find(Boolean);
}

function refresh() {
  const next = wanted();
  if (next && next !== showing) speak(next);
  showing = next;
  $("#hint").hidden = !showing;
  $("#hint").classList.toggle("holds-play", Boolean($("#ready[name]") && showing?.matches(".moment")));
  for (const text of $$("[data-hint]")) text.hidden = text !== showing;
  const about = showing?.dataset.about;
  for (const card of $$("#hand .card"))
    card.classList.toggle("explained", Boolean(about && card.matches(about)));
  if (!showing?.matches(".moment") && !isWaitingFor("ready")) $("#ready[name]")?.click();
}

function markSeen() {
  if (!showing?.dataset.hint) return;
  seen.add(showing.dataset.hint);
  keep("hints", [...seen]);
  keep("hints-of", firstGame());
}

function dismiss() {
  markSeen();
  refresh();
}

onPage("#table #hand", () => {
  seen = new Set(firstGame() && firstGame() !== recall("hints-of", "") ? [] : recall("hints", []));
  [showing, witnessed] = [undefined, []];
  onRegions((replaced) => {
    if (replaced.has("now")) noteEvents();
    refresh();
  });
  on("click", "#hint-ok", (_button, { timeStamp }) => {
    if (timeStamp - tappedAt > DOUBLE_TAP_MS) dismiss();
    tappedAt = timeStamp;
  });
  on("click", "#hints-off", (button) => {
    toggle("hints");
    toast(button.dataset.done);
  });
  // Whoever moves has read the hint, or does not need it.
  onSent(({ verb }) => TURN_VERBS.includes(verb) && markSeen());
  onSettled(({ verb }, wasTaken) => verb === "ready" && !wasTaken && after(RETRY_MS, refresh));
  onPreferences(refresh);
  refresh();
});
