// Reads the lines that come in #now, and shows them in the feed and at the seats. The review shares it.
import { $, $$ } from "./page.js";

/**
 * @typedef {object} GameEvent
 * @property {number} revision
 * @property {string} kind
 * @property {string} seat
 * @property {number} number
 * @property {string} target
 *
 * @typedef {object} Line
 * @property {HTMLElement} element
 * @property {GameEvent[]} events
 */

const LINES_KEPT = 8;
const MOST_CHIPS = 3;
const TAKING = ["drew", "drew_penalty"];

/** @returns {Line[]} */
export function readLines() {
  return $$("#now li").map((element) => ({
    element,
    events: element.dataset.events.split(",").map(readEvent),
  }));
}

/** @param {string} code */
function readEvent(code) {
  const [revision, kind, seat, number, target] = code.split(" ");
  return { revision: Number(revision), kind, seat, number: Number(number), target };
}

/**
 * The feed has its newest line first.
 * @param {Line} line
 * @param {boolean} goesOn whether it retells the newest line, for a turn that has gone on
 */
export function showLine(line, goesOn = false) {
  const feed = $(".feed");
  const item = document.createElement("li");
  item.append(...line.element.cloneNode(true).childNodes);
  if (goesOn) feed.firstElementChild?.remove();
  feed.prepend(item);
  while (feed.children.length > LINES_KEPT) feed.lastElementChild.remove();
  showAtSeats(line);
}

/** @param {Line} line */
function showAtSeats({ element, events }) {
  const words = $(".cloth").dataset;
  let taken = 0;
  for (const { kind, seat, number, target } of events) {
    if (TAKING.includes(kind)) taken += number;
    if (TAKING.includes(kind)) show(seat, `+${taken}`);
    else if (kind === "passed") show(seat, taken ? `+${taken}, ${words.passed}` : words.passed);
    else if (kind === "skipped") show(seat, words.skipped);
    else if (kind === "caught") show(target, `+${number}`);
    else if (kind === "played") show(seat, ...lastChips(element));
  }
}

/** @param {HTMLElement} sentence */
function lastChips(sentence) {
  const chips = [...sentence.querySelectorAll(".chip")].map((chip) => chip.cloneNode(true));
  return chips.length > MOST_CHIPS ? ["…", ...chips.slice(1 - MOST_CHIPS)] : chips;
}

/**
 * @param {string} seat
 * @param {(Node | string)[]} content
 */
function show(seat, ...content) {
  $(`.seat[data-seat="${seat}"] .did`).replaceChildren(...content);
}
