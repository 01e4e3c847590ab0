import { listen, on, onLeaving, onPage } from "./lifecycle.js";
import { readLines, showLine } from "./news.js";
import { $, $$, speak } from "./page.js";
import { fitSeats, markSeats } from "./seats.js";

const AUTOPLAY_MS = 800;
let slider = null;
let last = 0;
let autoplay = null;

function goTo(move) {
  slider.value = move;
  htmx.trigger("#controls", "step");
}

const step = (by) => goTo(Number(slider.value) + by);

function setAutoplay(playing) {
  clearInterval(autoplay);
  autoplay = playing ? setInterval(() => (Number(slider.value) < last ? step(1) : setAutoplay(false)), AUTOPLAY_MS) : null;
  $("#autoplay").setAttribute("aria-pressed", playing);
}

function showPosition() {
  const { move, viewpoint } = $("#position").dataset;
  $("#move-number").textContent = move;
  if ($("#share")) [$("#share [name=move]").value, $("#share [name=seat]").value] = [move, viewpoint];
  const url = new URL(location);
  url.search = new URLSearchParams({ move, ...(viewpoint && { seat: viewpoint }) });
  const link = $(".copy-link input");
  if (link) link.value = new URL(url.search, link.value);
  try {
    history.replaceState(null, "", url);
  } catch {} // Safari allows only so many of these a minute
  for (const cursor of $$(".cursor")) cursor.setAttribute("transform", `translate(${(1000 * move) / (last || 1)})`);
  markSeats();
  fitSeats();
  if (!$(".feed li")) for (const line of readLines()) showLine(line);
}

onPage("#replay", () => {
  slider = $("#move");
  last = Number(slider.max);
  autoplay = null;
  onLeaving(() => clearInterval(autoplay));
  on("input", "#move", () => goTo(slider.value));
  on("change", "#viewpoint", () => goTo(slider.value));
  on("click", "#autoplay", () => setAutoplay(!autoplay));
  on("click", "[data-by]", (button) => step(Number(button.dataset.by)));
  on("click", "[data-go]", (link, event) => {
    event.preventDefault();
    goTo(link.dataset.go);
    $("#replay").scrollIntoView({ block: "nearest" });
  });
  on("click", "[data-seek]", (chart, { clientX }) => {
    const { left, width } = chart.getBoundingClientRect();
    goTo(Math.round((last * (clientX - left)) / width));
    $("#replay").scrollIntoView({ block: "nearest" });
  });

  listen(document, "keydown", (event) => {
    if (event.target.closest("input, select, .scrolls") || event.altKey || event.ctrlKey || event.metaKey) return;
    const by = { ArrowLeft: -1, ArrowRight: 1, Home: -last, End: last }[event.key];
    if (by) step(event.shiftKey ? 10 * by : by);
    else if (event.key === " " && event.target === document.body) setAutoplay(!autoplay);
    else return;
    event.preventDefault();
  });

  listen(document, "htmx:afterSettle", ({ target }) => {
    showPosition();
    if (target.id === "position") speak($("#position .feed li"));
  });
  // A step that did not arrive leaves the controls where the table is.
  on("htmx:afterRequest", "#controls", (_form, { detail }) => {
    if (detail.successful) return;
    setAutoplay(false);
    slider.value = $("#position").dataset.move;
    $("#viewpoint").value = $("#position").dataset.viewpoint;
  });
  listen(window, "resize", fitSeats);
  showPosition();
});
