// A tap acts only on a control that the player has had time to see.
//
// An answer can put another control under the finger between the halves of a double tap, or just as the finger
// comes down. So this notes when each control last appeared, moved or changed its meaning. It cannot count
// clicks instead, since iOS reports every click as the first.
import { forThisPage, listen, onPage } from "../lifecycle.js";
import { $, $$ } from "../page.js";

const GUARDED = "#act, #hand .card, .asides button, .asides a";
// A control that comes this soon after a tap, and this near it, needs twice as long, or more if it cannot be undone.
const ECHO_MS = 1500;
const ECHO_PX = 48;
const STILL_PX = 12; // a control that moves less than this has stayed where it was

/** @typedef {{ x: number, y: number, time: number }} Moment */

/** @type {Map<string, Moment>} where each control is and since when, by its meaning */
let shown = new Map();
/** @type {Moment} */
let thisTap = { x: 0, y: 0, time: -Infinity };
let lastTap = thisTap; // the latest that acted, before this one
let timeToSeeMs = 0;
let hasActed = false;
let byKey = false;

export const isUsingKeys = () => byKey;

/** @param {HTMLElement} control */
function meaningOf(control) {
  const turn = control.id === "act" && control.getAttribute("value") ? $("#now").dataset.token : "";
  const label = control.id === "group-play" ? "" : control.textContent; // that one follows the player's own taps
  return [control.id, control.closest("form")?.id, control.getAttribute("value"), label, turn].join();
}

/**
 * Its place in the layout, which lifting a card or scrolling does not change.
 * @param {Element | null} element
 * @returns {{ x: number, y: number }}
 */
function placeOf(element) {
  if (!(element instanceof HTMLElement)) return { x: 0, y: 0 };
  const { x, y } = placeOf(element.offsetParent);
  return { x: x + element.offsetLeft, y: y + element.offsetTop };
}

/** @param {number} time */
function noteControls(time) {
  const before = shown;
  shown = new Map();
  for (const control of $$(GUARDED).filter((control) => control.offsetParent)) {
    const [meaning, { x, y }] = [meaningOf(control), placeOf(control)];
    const old = before.get(meaning);
    shown.set(meaning, old && Math.hypot(old.x - x, old.y - y) < STILL_PX ? old : { x, y, time });
  }
}

/** @param {HTMLElement} control */
function mayAct(control) {
  const since = shown.get(meaningOf(control))?.time ?? -Infinity;
  const isNear = Math.hypot(thisTap.x - lastTap.x, thisTap.y - lastTap.y) < ECHO_PX;
  const isEcho = isNear && since >= lastTap.time && since - lastTap.time < ECHO_MS;
  const echoFactor = control.matches("[data-irreversible]") ? 5 : 2;
  if (thisTap.time - since < timeToSeeMs * (isEcho ? echoFactor : 1)) return false;
  hasActed = true;
  return true;
}

/**
 * @param {number} x
 * @param {number} y
 */
function beginTap(x, y) {
  if (hasActed) lastTap = thisTap;
  [thisTap, hasActed] = [{ x, y, time: performance.now() }, false];
}

/** The present tap has closed something that lay over the table, so every control is new to the eye. */
export function noteUncovering() {
  if (byKey) return;
  hasActed = true;
  shown.clear();
  noteControls(performance.now());
}

/**
 * Passes on the present tap or key to the control that it stands for.
 * @param {HTMLElement | null} control
 */
export function pressIfSeen(control) {
  if (control && mayAct(control)) control.click();
}

/** @param {MouseEvent} event */
function guard(event) {
  if (!event.isTrusted || !(event.target instanceof Element)) return;
  beginTap(event.clientX, event.clientY);
  const control = event.target.closest(GUARDED);
  // A picker puts the focus on its likeliest choice, so that Enter twice plays it.
  if (!(control instanceof HTMLElement) || (byKey && control.closest(".picker")) || mayAct(control)) return;
  event.preventDefault();
  event.stopPropagation();
}

function noteKey() {
  byKey = true;
  beginTap(0, 0);
}

onPage("#table[hx-ext]", () => {
  timeToSeeMs = 1000 * Number($("#table").dataset.timeToSee);
  if (timeToSeeMs) {
    const changes = { subtree: true, childList: true, attributeFilter: ["hidden", "style"] };
    forThisPage(new MutationObserver(() => noteControls(performance.now()))).observe($("#table"), changes);
    queueMicrotask(() => {
      shown.clear();
      noteControls(-Infinity); // nothing was under the finger before the page was
    });
  }
  listen(window, "click", guard, true);
  listen(window, "keydown", noteKey, true);
  listen(window, "pointerdown", () => (byKey = false), true);
});
