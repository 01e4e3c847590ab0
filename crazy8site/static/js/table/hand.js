// My hand: its order, what is raised or new in it, and what a tap on a card does.
import { after, forThisPage, on, onPage } from "../lifecycle.js";
import { $, $$, toast } from "../page.js";
import { onRegions } from "../regions.js";
import { isMoveOnItsWay, isWaitingFor, onSent, onSettled } from "./commands.js";
import { layOut } from "./layout.js";
import { land, sendToPile } from "./motion.js";
import { closePicker, openPicker, pickerFor, refreshPicker, select, selected } from "./pickers.js";
import { onPreferences, prefers } from "./preferences.js";
import { isUsingKeys, pressIfSeen } from "./taps.js";

const RANKS = "A23456789TJQK";
const TOUCH_SHOWN_MS = 400;
const LARGE_HAND = 9;
const SUITS = "CDSH";
/** @returns {HTMLElement[]} */
const cards = () => $$("#hand .card");

/** @type {string[]} */
let known = [];
/** @type {string[]} */
let fresh = [];
/** @type {string[]} the cards that are on their way to the pile */
let sent = [];
let raised = "";
let tapped = "";
let areSmall = false;
let wasOnTurn = false;

function lower() {
  raised = "";
  decorate();
}

/**
 * A card submits the hand's form, unless this tap only raises it or opens a picker.
 * @param {HTMLElement} card
 * @param {Event} event
 */
function tap(card, event) {
  if (isWaitingFor("draw", "pass")) toast($("#table").dataset.stillWaiting);
  if (isMoveOnItsWay()) return event.preventDefault();
  const isSecondTap = raised === card.id;
  if (isSecondTap && $("#group-picker:not([hidden])")) {
    event.preventDefault();
    return pressIfSeen($("#group-play"));
  }
  closePicker();
  select([card.dataset.card ?? ""]);
  raised = tapped = card.id;
  if (pickerFor(card)) {
    openPicker(card, lower);
  } else if (isSecondTap || (card.dataset.play ? !areSmall || isUsingKeys() : $("#hand.on-turn"))) {
    raised = "";
  }
  if (raised) event.preventDefault();
  decorate();
}

/** Starts the cards on their way. One that does not fit was sent only to learn why not, and stays. */
function afterSending() {
  const codes = selected();
  if (!document.getElementById(codes[0])?.dataset.play) return;
  // A twin's id ends in 2.
  sent =
    codes.length === 1 && tapped.startsWith(codes[0])
      ? [tapped]
      : codes.map((code, i) => (codes.indexOf(code) < i ? `${code}2` : code));
  sendToPile(sent.flatMap((id) => document.getElementById(id) ?? []));
  closePicker();
  fresh = [];
  lower();
}

function sort() {
  const byRank = prefers("sort_by_rank");
  /** @param {HTMLElement} card */
  const placeOf = ({ id }) => {
    const [rank, suit] = [RANKS.indexOf(id[0]), SUITS.indexOf(id[1])];
    return 2 * (byRank ? 4 * rank + suit : 13 * suit + rank) + id.length;
  };
  const before = cards();
  const sorted = [...before].sort((one, other) => placeOf(one) - placeOf(other));
  if (sorted.every((card, i) => card === before[i])) return;
  const focused = sorted.find((card) => card === document.activeElement);
  $("#hand").append(...sorted);
  focused?.focus({ preventScroll: true });
}

function decorate() {
  for (const card of cards()) {
    card.classList.toggle("raised", card.id === raised);
    card.classList.toggle("fresh", fresh.includes(card.id));
    card.classList.toggle("sent", sent.includes(card.id));
  }
}

function arrange() {
  $("#table").classList.toggle("large-hand", cards().length > LARGE_HAND);
  sort();
  decorate();
  areSmall = layOut($("#hand-room"), cards());
}

function afterUpdate() {
  const ids = cards().map((card) => card.id);
  const drawn = ids.filter((id) => !known.includes(id));
  const onTurn = Boolean($("#hand.on-turn"));
  if (drawn.length) fresh = drawn.length < ids.length ? drawn : [];
  if (!ids.includes(raised) || (wasOnTurn && !onTurn)) raised = "";
  [known, wasOnTurn] = [ids, onTurn];
  refreshPicker();
  arrange();
}

onPage("#table #hand", () => {
  known = cards().map((card) => card.id);
  [fresh, sent, raised, wasOnTurn] = [[], [], "", false];
  on("click", "#hand .card", tap);
  // A click comes several frames after the finger, so a card that fits lifts as soon as it is touched.
  on("pointerdown", "#hand [data-play]", (card) => {
    card.classList.add("touched");
    after(TOUCH_SHOWN_MS, () => card.classList.remove("touched"));
  });
  onSent(({ verb }) => verb === "play" && afterSending());
  onSettled(({ verb }, wasTaken) => {
    if (verb !== "play") return;
    land(wasTaken);
    if (wasTaken) $("#toast").hidden = true; // why an earlier card did not fit
    sent = [];
    decorate();
  });
  onRegions((replaced) => replaced.has("hand") && afterUpdate());
  onPreferences(arrange);
  forThisPage(new ResizeObserver(arrange)).observe($("#hand-room"));
  afterUpdate();
});
