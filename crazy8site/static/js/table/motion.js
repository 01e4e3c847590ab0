// Decoration only: the table is already in its new state, and takes taps, while these run.
import { $ } from "../page.js";

/** @typedef {{ x: number, y: number }} Point */

const calm = matchMedia("(prefers-reduced-motion: reduce)");
const EASE = "cubic-bezier(.2, .7, .3, 1)";
const CENTRED = "translate(-50%, -50%)";
const CONFETTI_COLOURS = ["#f6c453", "#e2504c", "#fffdf8", "#58b58a"];

/** @type {{ copy: HTMLElement, flight: Animation }[]} my cards, on the pile ahead of the server's answer */
let ahead = [];
let hasJustLanded = false;

const isStill = () => calm.matches || document.hidden || !$("#pile").offsetWidth; // a TV may have the felt

/** @param {string} seat */
function placeOf(seat) {
  return seat === $("#table").dataset.seat ? $("#hand-room") : $(`.seat[data-seat="${seat}"] .portrait`);
}

/** @param {Element} element */
function centreOf(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return { x: left + width / 2, y: top + height / 2 };
}

/**
 * @param {Point} from
 * @param {Point} to
 */
const shift = (from, to) => `translate(${to.x - from.x}px, ${to.y - from.y}px)`;

/**
 * Puts a new element over the page, and moves it through the transforms.
 * @param {string} className
 * @param {Point} at
 * @param {{ transform: string[], opacity?: number[], offset?: number[] }} frames
 * @param {KeyframeAnimationOptions} timing
 */
function launch(className, at, frames, timing) {
  const copy = Object.assign(document.createElement("i"), {
    className: `flying ${className}`,
    translate: false,
  });
  copy.setAttribute("aria-hidden", "true");
  Object.assign(copy.style, { left: `${at.x}px`, top: `${at.y}px` });
  document.body.append(copy);
  const transform = frames.transform.map((step) => `${CENTRED} ${step}`);
  const flight = copy.animate({ ...frames, transform }, { easing: EASE, fill: "both", ...timing });
  flight.onfinish = () => copy.remove();
  return { copy, flight };
}

/**
 * Moves copies of my cards to the pile at once, where they wait for `land`.
 * @param {HTMLElement[]} cards
 */
export function sendToPile(cards) {
  if (isStill()) return;
  const [to, width] = [centreOf($("#pile")), $("#pile").offsetWidth];
  ahead = cards.map((card, i) => {
    const start = `${shift(to, centreOf(card))} scale(${card.offsetWidth / width})`;
    const frames = { transform: [start, "translate(0, 0) scale(1)"] };
    const { copy, flight } = launch(card.matches(".wild") ? "card wild" : "card", to, frames, {
      duration: 260 + 40 * i,
      delay: -16, // or its first frame would show it where it was
    });
    flight.onfinish = null;
    copy.textContent = card.textContent;
    copy.dataset.card = card.dataset.card;
    copy.style.setProperty("--card", `${width}px`);
    return { copy, flight };
  });
}

/**
 * My cards stay on the pile if the play was taken, and otherwise go back to the hand.
 * @param {boolean} wasTaken
 */
export function land(wasTaken) {
  hasJustLanded = wasTaken && ahead.length > 0;
  for (const { copy, flight } of ahead) {
    if (!wasTaken) flight.reverse();
    if (wasTaken && flight.playState === "finished") copy.remove();
    else flight.onfinish = () => copy.remove();
  }
  ahead = [];
}

/** @param {string} seat */
function lay(seat) {
  if (seat === $("#table").dataset.seat && hasJustLanded) {
    hasJustLanded = false;
    return;
  }
  const card = $("#pile .card");
  const start = `${shift(centreOf(card), centreOf(placeOf(seat)))} rotate(-20deg) scale(.5)`;
  card.animate({ transform: [start, "none"] }, { duration: 280, easing: EASE });
}

/**
 * @param {string} seat
 * @param {number} count
 */
function deal(seat, count) {
  const from = centreOf($("#stock"));
  const end = `${shift(from, centreOf(placeOf(seat)))} scale(.6)`;
  const frames = { transform: ["translate(0, 0) scale(1)", end], opacity: [1, 1, 0] };
  for (let i = 0; i < Math.min(count, 8); i++)
    launch("card back", from, frames, { duration: 420, delay: 70 * i });
}

/**
 * @param {Element} element
 * @param {string} text
 */
function stamp(element, text, tone = "") {
  const transform = ["scale(2)", "scale(1)", "scale(1)", "scale(1)"];
  const frames = { transform, opacity: [0, 1, 1, 0], offset: [0, 0.15, 0.8, 1] };
  launch(`stamp ${tone}`, centreOf(element), frames, { duration: 1100, easing: "linear" }).copy.textContent =
    text;
}

/**
 * @param {Element | null} element
 * @param {string} from
 */
function spring(element, from, duration = 450) {
  element?.animate([{ transform: from, offset: 0 }], { duration, easing: EASE });
}

function confetti() {
  for (let i = 0; i < 60; i++) {
    const fall = `translate(${80 * Math.random() - 40}px, ${innerHeight + 40}px) rotate(${900 * Math.random()}deg)`;
    const timing = { duration: 1600 + 1400 * Math.random(), delay: 500 * Math.random(), easing: "ease-in" };
    const frames = { transform: ["translate(0, 0) rotate(0deg)", fall] };
    const { copy } = launch("confetti", { x: innerWidth * Math.random(), y: -20 }, frames, timing);
    copy.style.background = CONFETTI_COLOURS[i % CONFETTI_COLOURS.length];
  }
}

/** @type {Record<string, (event: import("../news.js").GameEvent) => void>} */
const MOMENTS = {
  played: ({ seat }) => lay(seat),
  drew: ({ seat }) => deal(seat, 1),
  drew_penalty: ({ seat, number }) => deal(seat, number),
  caught: ({ target, number }) => {
    deal(target, number);
    stamp(placeOf(target), `+${number}`);
  },
  threatened: () => spring($("#stock .penalty"), "scale(2.4)"),
  cancelled: () => stamp($("#stock"), "+0", "good"),
  skipped: ({ seat }) => stamp(placeOf(seat), "✕"),
  reversed: () => spring($("#force .turn"), "rotate(-540deg) scale(3)", 800),
  new_round: ({ seat, number }) => {
    deal(seat, number);
    stamp(placeOf(seat), `★ ${number}`, "good");
  },
  reshuffled: () => spring($("#stock"), "rotate(-360deg)"),
  nudged: ({ seat }) => stamp(placeOf(seat), "!", "good"),
  won: confetti,
};

/** @param {import("../news.js").GameEvent} event */
export function animate(event) {
  if (!isStill()) MOMENTS[event.kind]?.(event);
}
