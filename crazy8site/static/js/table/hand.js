// My hand: its order, what is raised or new in it, and what a tap on a card does.
import { $, $$, on } from "../page.js";
import { onRegions } from "../regions.js";
import { takeArmed } from "./buttons.js";
import { command, isEcho } from "./commands.js";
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

function play(codes, suit) {
  const announce = takeArmed();
  if (announce && $("#last[data-do]")) command({ do: "announce" });
  const leaving = codes.map((code, i) => document.getElementById(codes.indexOf(code) < i ? `${code}2` : code));
  closePicker();
  raised = null;
  fresh = [];
  command({ do: "play", cards: codes, suit: suit || undefined, announce }, ...leaving.filter(Boolean));
  decorate();
}

function tap(card, event) {
  if (isEcho(event)) return;
  const { card: code, play: proposed, spare } = card.dataset;
  const isSecondTap = raised === card.id;
  const onTurn = $("#hand").matches(".on-turn");
  if (isSecondTap && $("#group-picker:not([hidden])")) return $("#group-play").click();
  closePicker();
  raised = card.id;
  const lower = () => {
    raised = null;
    decorate();
  };
  if (proposed && card.matches(".wild") && !("final" in $("#hand").dataset)) {
    pickSuit(card, (suit) => play([code], suit), lower);
  } else if (spare || proposed?.includes(" ")) {
    pickGroup(card, play, lower);
  } else if (!proposed && (onTurn || isSecondTap)) {
    raised = null;
    command({ do: "play", cards: [code] }); // the server says which rule is in the way
  } else if (proposed && (isSecondTap || !overlapping || !event.detail)) {
    play([code]);
  }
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
  onRegions((replaced, focused) => replaced.has("hand") && afterUpdate(focused));
  onPreferences(decorate);
  new ResizeObserver(decorate).observe($("#hand-room"));
  decorate();
}
