// Runs in every page that phone.py opens, and times it from inside, frame by frame.

const now = () => performance.timeOrigin + performance.now();
const sinceTheTap = () => now() - Number(sessionStorage.tappedAt);

// A tap is timed from the touch. Storage carries that moment to the next page.
addEventListener(
  "pointerdown",
  ({ timeStamp }) => {
    sessionStorage.tappedAt = performance.timeOrigin + timeStamp;
  },
  { capture: true },
);

/**
 * Notes the milliseconds from the tap to the first frame in which the condition holds.
 * @param {string} name
 * @param {() => unknown} condition
 */
async function time(name, condition) {
  const startedAt = now();
  let frames = 0; // since the tap
  do {
    await new Promise(requestAnimationFrame);
    if (sessionStorage.tappedAt > startedAt) frames++;
  } while (!condition());
  sessionStorage[`${name}_frames`] = frames;
  sessionStorage[name] = sinceTheTap();
}

/** @param {Element} element */
function centreOf(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return { x: left + width / 2, y: top + height / 2 };
}

/**
 * Follows a card that is about to be tapped, and any copy of it that the page draws in flight or on the pile.
 * @param {HTMLElement} card
 */
function watchCard(card) {
  const start = centreOf(card);
  const halfACard = card.offsetHeight / 2;
  const revision = () => document.querySelector("#now")?.getAttribute("data-revision");
  const firstRevision = revision();
  const isAway = (/** @type {number} */ pixels) =>
    [...document.querySelectorAll(`.card[data-card="${card.dataset.card}"]`)]
      .filter((copy) => copy.clientWidth)
      .map(centreOf)
      .some(({ x, y }) => Math.hypot(x - start.x, y - start.y) > pixels);
  time("card_moves", () => isAway(2));
  time("card_leaves", () => isAway(halfACard));
  time("answer", () => revision() !== firstRevision);
}

Object.assign(window, { watchCard });
// The script that takes taps also lays the hand out.
time("playable", () => document.querySelector("#hand-room[style] .card")?.clientWidth);
time("connected", () => document.querySelector("#table[data-connected] #hand .card")?.clientWidth);
