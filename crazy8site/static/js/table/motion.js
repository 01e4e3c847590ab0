// Decoration only: the table is already in its new state, and takes taps, while these run.
import { $ } from "../page.js";

const calm = matchMedia("(prefers-reduced-motion: reduce)");
const EASE = "cubic-bezier(.2, .7, .3, 1)";

const placeOf = (seat) => (seat === $("#table").dataset.seat ? $("#hand-room") : $(`.seat[data-seat="${seat}"]`));

function centreOf(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return { x: left + width / 2, y: top + height / 2 };
}

function launch(className, at, frames, options) {
  const element = Object.assign(document.createElement("i"), { className: `flying ${className}` });
  element.setAttribute("aria-hidden", true);
  Object.assign(element.style, { left: `${at.x}px`, top: `${at.y}px`, translate: "-50% -50%" });
  document.body.append(element);
  element.animate(frames, { easing: EASE, fill: "both", ...options }).onfinish = () => element.remove();
  return element;
}

function lay(seat) {
  const card = $("#pile .card");
  const [from, to] = [centreOf(placeOf(seat)), centreOf(card)];
  const start = `translate(${from.x - to.x}px, ${from.y - to.y}px) rotate(-20deg) scale(.6)`;
  card.animate({ transform: [start, "none"] }, { duration: 280, easing: EASE });
}

function deal(seat, count) {
  const [from, to] = [centreOf($("#stock")), centreOf(placeOf(seat))];
  const frames = { transform: ["none", `translate(${to.x - from.x}px, ${to.y - from.y}px) scale(.6)`], opacity: [1, 1, 0] };
  for (let i = 0; i < Math.min(count, 8); i++) launch("card back", from, frames, { duration: 420, delay: 70 * i });
}

function stamp(element, text, tone = "") {
  const frames = { transform: ["scale(2)", "none", "none", "none"], opacity: [0, 1, 1, 0], offset: [0, 0.15, 0.8, 1] };
  launch(`stamp ${tone}`, centreOf(element), frames, { duration: 1100, easing: "linear" }).textContent = text;
}

function confetti() {
  for (let i = 0; i < 60; i++) {
    const fall = `translate(${80 * Math.random() - 40}px, ${innerHeight + 40}px) rotate(${900 * Math.random()}deg)`;
    const timing = { duration: 1600 + 1400 * Math.random(), delay: 500 * Math.random(), easing: "ease-in" };
    const piece = launch("confetti", { x: innerWidth * Math.random(), y: -20 }, { transform: ["none", fall] }, timing);
    piece.style.background = ["#f6c453", "#e2504c", "#fffdf8", "#58b58a"][i % 4];
  }
}

const MOMENTS = {
  played: ({ seat }) => lay(seat),
  drew: ({ seat }) => deal(seat, 1),
  drew_penalty: ({ seat, number }) => deal(seat, number),
  caught: ({ target, number }) => (deal(target, number), stamp(placeOf(target), `+${number}`)),
  threatened: () => $(".penalty")?.animate({ transform: ["scale(2.4)", "none"] }, { duration: 400, easing: EASE }),
  cancelled: () => stamp($("#pile"), "+0", "good"),
  skipped: ({ seat }) => stamp(placeOf(seat), "✕"),
  reversed: () => $("#force .turn").animate({ transform: ["rotate(-540deg) scale(3)", "none"] }, { duration: 800, easing: EASE }),
  new_round: ({ seat, number }) => (deal(seat, number), stamp(placeOf(seat), `★ ${number}`, "good")),
  reshuffled: () => $("#stock").animate({ transform: ["rotate(-360deg)", "none"] }, { duration: 500, easing: EASE }),
  won: confetti,
};

export function animate(event) {
  if (!calm.matches && !document.hidden) MOMENTS[event.kind]?.(event);
}
