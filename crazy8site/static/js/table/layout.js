// Fits any hand into its room, so that every card shows its rank, suit and star and can be tapped.
//
// Cards overlap like a real hand while the strip that shows is wide enough. Past that they become tiles side by
// side, and if even the smallest tiles do not fit, the room scrolls. With "Large cards and text" no card
// overlaps. Lengths are pixels, before that enlarges them.

const ASPECT = 1.4;
const GAP = 4;
const MARGIN = { across: 16, oneRow: 24, rows: 12 }; // for tilted and lifted cards
const SHOWN = 0.6; // the share of a card's width that the next one leaves in sight
const LARGEST_CARD = 128;
const NARROWEST_STEP = 33;
const TILE = { narrowest: 29, widest: 50, flattest: 1.15 };
const EASY_TO_HIT = 40;
const TALL_ROOM = 260; // only a hand that has the whole screen gets this much
const MOST_TILT = 4; // degrees

/** @typedef {{ card: number, height: number, step: number, columns: number }} Fit */

/**
 * Returns whether the cards are so small that a finger could miss.
 * @param {HTMLElement} room
 * @param {HTMLElement[]} cards
 */
export function layOut(room, cards) {
  const scale = Number(getComputedStyle(room).getPropertyValue("--scale"));
  const count = Math.max(1, cards.length);
  const height = (room.offsetHeight - MARGIN.rows) / scale;
  const held = asHeld((room.clientWidth - MARGIN.across) / scale, height, count, scale > 1);
  const fit = held ?? asTiles((room.clientWidth - GAP) / scale, height, count);
  const isOneRow = Boolean(held) && fit.columns === count;
  const lengths = { card: fit.card, "card-height": fit.height, step: fit.step };
  for (const [name, length] of Object.entries(lengths)) {
    room.style.setProperty(`--${name}`, `${Math.floor(length * scale)}px`);
  }
  room.style.setProperty("--columns", String(fit.columns));
  room.style.setProperty("--rise", isOneRow ? "10px" : "3px");
  room.classList.toggle("tiles", !held || scale > 1);
  cards.forEach((card, i) => {
    const side = isOneRow ? (i - (count - 1) / 2) / Math.max(3.5, (count - 1) / 2) : 0;
    card.style.setProperty("--tilt", `${MOST_TILT * side}deg`);
    card.style.setProperty("--drop", `${isOneRow ? 5 * side * side - 2 : 0}px`);
  });
  return !held && fit.step * scale < EASY_TO_HIT;
}

/**
 * The largest cards that a few overlapping rows allow, unless they would be too narrow to tap.
 * @param {number} width
 * @param {number} height
 * @param {number} count
 * @param {boolean} isLarge
 * @returns {Fit | undefined}
 */
function asHeld(width, height, count, isLarge) {
  const [shown, aspect] = isLarge ? [1, TILE.flattest] : [SHOWN, ASPECT];
  const fits = (height > TALL_ROOM ? [1, 2, 3, 4] : [1, 2]).map((rows) => {
    const columns = Math.ceil(count / rows);
    const tallest = rows === 1 ? height + MARGIN.rows - MARGIN.oneRow : (height + GAP) / rows - GAP;
    const card = Math.min(
      LARGEST_CARD,
      tallest / aspect,
      (width - (isLarge ? GAP * columns : 0)) / (1 + shown * (columns - 1)),
    );
    const step = Math.min(card + GAP, columns > 1 ? (width - card) / (columns - 1) : card);
    return { card, height: Math.min(tallest, card * ASPECT), step, columns };
  });
  return fits.filter(({ step }) => step >= NARROWEST_STEP).sort((one, other) => other.card - one.card)[0];
}

/**
 * @param {number} width
 * @param {number} height
 * @param {number} count
 * @returns {Fit}
 */
function asTiles(width, height, count) {
  const fewestColumns = Math.max(1, Math.floor(width / (TILE.widest + GAP)));
  const mostColumns = Math.max(fewestColumns, Math.floor(width / (TILE.narrowest + GAP)));
  for (let columns = fewestColumns; ; columns++) {
    const step = width / columns;
    const card = step - GAP;
    const tallest = (height + GAP) / Math.ceil(count / columns) - GAP;
    if (tallest >= card * TILE.flattest || columns === mostColumns) {
      return {
        card,
        height: Math.max(card * TILE.flattest, Math.min(card * ASPECT, tallest)),
        step,
        columns,
      };
    }
  }
}
