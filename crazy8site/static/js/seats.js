// Draws what the seats' regions only state. The live table and the review share it.
import { $, $$ } from "./page.js";

const MOST_BACKS = 20;
const WIDEST_FAN = 105; // degrees
const WIDEST_GAP = 16;
const NARROWEST_FOR_THREE_ABREAST = 19; // em
const SPARE_PX = 6; // of padding above the seats, which may be lost

/** Whose turn it is travels once, in #now, and not in every seat's region. */
export function markSeats() {
  const { turn } = $("#now").dataset;
  for (const seat of $$(".seat")) {
    seat.classList.toggle("on-turn", seat.dataset.seat === turn);
    seat.classList.toggle("called-last", Boolean(seat.querySelector(".tally em")));
    drawFan(seat.querySelector(".backs"), Number.parseInt(seat.querySelector(".tally b").textContent, 10));
  }
}

/** Picks the roomiest layout of seats that fits the felt, or else the shortest. CSS alone cannot tell, since names and text sizes vary. */
export function fitSeats() {
  const felt = $(".felt");
  const ems = felt.offsetWidth / Number.parseFloat(getComputedStyle(felt).fontSize);
  const roomy =
    ems < NARROWEST_FOR_THREE_ABREAST ? ["paired"] : ["full", "snug", "snug-bare", "snug-bare-cut"];
  const layouts = [...roomy, "listed", "listed-packed"];
  const heights = [];
  for (const layout of layouts) {
    felt.dataset.fit = layout;
    heights.push($(".cloth").offsetHeight);
    if (Math.min(...heights) <= felt.clientHeight + SPARE_PX) return;
  }
  felt.dataset.fit = layouts[heights.indexOf(Math.min(...heights))];
}

/**
 * @param {HTMLElement} fan
 * @param {number} cards
 */
function drawFan(fan, cards) {
  const count = Math.min(cards, MOST_BACKS);
  if (fan.children.length === count) return;
  while (fan.children.length > count) fan.lastChild?.remove();
  while (fan.children.length < count) fan.append(document.createElement("i"));
  const gap = Math.min(WIDEST_GAP, WIDEST_FAN / count);
  fan.querySelectorAll("i").forEach((back, i) => {
    back.style.setProperty("--tilt", `${gap * (i - (count - 1) / 2)}deg`);
  });
}
