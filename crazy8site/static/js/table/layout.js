// Fits any hand into its room: side by side while cards stay large enough, and then overlapping.

const ASPECT = 1.4;
const GAP = 6;
const SMALLEST_CARD = 38;
const LARGEST_CARD = 96;
const LARGEST_OVERLAPPED = 54;
const SMALLEST_STEP = 24; // the least that a finger can hit

/** Returns whether cards overlap. */
export function layOut(room, count) {
  const width = room.clientWidth - GAP;
  const height = room.clientHeight - 12;
  let fit = { card: 0 };
  for (let rows = 1; rows <= 4; rows++) {
    const columns = Math.max(1, Math.ceil(count / rows));
    const card = Math.floor(Math.min(LARGEST_CARD, (width + GAP) / columns - GAP, ((height + GAP) / rows - GAP) / ASPECT));
    if (card > fit.card) fit = { card, columns, step: card + GAP, rowStep: card * ASPECT + GAP };
  }
  const overlaps = fit.card < SMALLEST_CARD;
  if (overlaps) fit = overlapping(width, height, count);
  for (const [name, value] of Object.entries({ card: fit.card, step: fit.step, "row-step": fit.rowStep })) {
    room.style.setProperty(`--${name}`, `${value}px`);
  }
  room.style.setProperty("--columns", fit.columns);
  return overlaps;
}

function overlapping(width, height, count) {
  const mostInARow = Math.floor((width - LARGEST_OVERLAPPED) / SMALLEST_STEP) + 1;
  const rows = Math.max(2, Math.ceil(count / mostInARow));
  const card = Math.max(44, Math.min(LARGEST_OVERLAPPED, Math.floor(height / (ASPECT + rows - 1))));
  const columns = Math.ceil(count / rows);
  const step = Math.min(card + GAP, (width - card) / Math.max(1, columns - 1));
  // A covered card still shows its rank and suit. If that does not fit, the room scrolls.
  const rowStep = Math.min(card * ASPECT + GAP, Math.max(card * 0.8, (height - card * ASPECT) / (rows - 1)));
  return { card, columns, step, rowStep };
}
