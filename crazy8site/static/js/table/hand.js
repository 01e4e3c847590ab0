// My hand: its order, what is raised or new in it, and what a tap on a card does.
import { $, $$, on } from "../page.js";
import { onRegions } from "../regions.js";
import { arm } from "./buttons.js";
import { layOut } from "./layout.js";
import { closePicker, pickGroup, pickSuit } from "./pickers.js";
import { onPreferences, prefers } from "./preferences.js";

const RANKS = "A23456789TJQK";
const SUITS = "CDSH";
const cards = () => $$("#hand .card");

let known = cards().map((card) => card.id);
let fresh = [];
let raised = null;
let overlapping = false;
let wasOnTurn = false;

const selection = () => $("#selection [name=cards]");

function select(codes) {
  selection().value = codes.join(" ");
}

/** Marks the cards on their way to the pile. A card that does not fit is sent only to learn why not. */
function afterSending() {
  const codes = selection().value.split(" ");
  if (!document.getElementById(codes[0]).dataset.play) return;
  codes.forEach((code, i) => document.getElementById(codes.indexOf(code) < i ? `${code}2` : code)?.classList.add("sent"));
  arm(false);
  closePicker();
  raised = null;
  fresh = [];
  decorate();
}

/** A card submits the hand's form, unless this tap only raises it or opens a picker. */
function tap(card, event) {
  const { card: code, play: proposed, spare } = card.dataset;
  const isSecondTap = raised === card.id;
  const onTurn = $("#hand").matches(".on-turn");
  if (isSecondTap && $("#group-picker:not([hidden])")) {
    event.preventDefault();
    return $("#group-play").click();
  }
  closePicker();
  select([code]);
  raised = card.id;
  const lower = () => {
    raised = null;
    decorate();
  };
  if (proposed && card.matches(".wild") && !("final" in $("#hand").dataset)) {
    pickSuit(card, lower);
  } else if (spare || proposed?.includes(" ")) {
    pickGroup(card, select, lower);
  } else if (isSecondTap || (proposed ? !overlapping || !event.detail : onTurn)) {
    raised = null;
  }
  if (raised) event.preventDefault();
  decorate();
}

function decorate() {
  const byRank = prefers("sort_by_rank");
  const order = ({ id }) => (byRank ? 8 * RANKS.indexOf(id[0]) + 2 * SUITS.indexOf(id[1]) : 32 * SUITS.indexOf(id[1]) + 2 * RANKS.indexOf(id[0])) + id.length;
  const now = cards();
  const sorted = [...now].sort((one, other) => order(one) - order(other));
  if (sorted.some((card, i) => card !== now[i])) {
    const focused = document.activeElement;
    $("#hand").append(...sorted);
    if (sorted.includes(focused)) focused.focus({ preventScroll: true });
  }
  for (const card of sorted) {
    card.classList.toggle("raised", card.id === raised);
    card.classList.toggle("fresh", fresh.includes(card.id));
  }
  overlapping = layOut($("#hand-room"), sorted.length);
}

function afterUpdate(focused) {
  const ids = cards().map((card) => card.id);
  const drawn = ids.filter((id) => !known.includes(id));
  const onTurn = $("#hand").matches(".on-turn");
  if (drawn.length) fresh = drawn.length < ids.length ? drawn : [];
  if (!ids.includes(raised) || (wasOnTurn && !onTurn)) raised = null;
  if (!raised || !document.getElementById(raised).dataset.play) closePicker();
  [known, wasOnTurn] = [ids, onTurn];
  decorate();
  // Focus on a card that has been played moves to another, so that the keyboard keeps its place.
  if (focused?.matches(".card") && !focused.isConnected && focused.id && !ids.includes(focused.id)) {
    cards()[0]?.focus({ preventScroll: true });
  }
}

if ($("#hand")) {
  on("click", "#hand .card", tap);
  on("htmx:beforeRequest", "#hand-room, .picker", afterSending);
  onRegions((replaced, focused) => replaced.has("hand") && afterUpdate(focused));
  onPreferences(decorate);
  new ResizeObserver(decorate).observe($("#hand-room"));
  decorate();
}
