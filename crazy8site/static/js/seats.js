import { $, $$ } from "./page.js";

/** Whose turn it is travels once, in #now, and not in every seat's region. */
export function markSeats() {
  const { turn, next } = $("#now").dataset;
  for (const seat of $$(".seat")) {
    seat.classList.toggle("on-turn", seat.dataset.seat === turn);
    seat.classList.toggle("next", seat.dataset.seat === next);
  }
}
