// The keyboard's shortcuts. They rest while a sheet is open or the chat has the focus.
import { listen, on, onPage } from "../lifecycle.js";
import { $, $$, keep, recall } from "../page.js";
import { cancelPicker } from "./pickers.js";
import { isSheetOpen, leaveSheet, openSheet } from "./sheets.js";
import { pressIfSeen } from "./taps.js";

const press = (/** @type {string} */ selector) => () => $(selector)?.click();

/** @param {number} by */
function moveFocus(by, among = "#hand .card") {
  const isPicking = Boolean($(".picker:not([hidden])"));
  const all = $$(isPicking ? ".picker:not([hidden]) button:enabled" : "#hand .card");
  if (by < 0) all.reverse();
  const next = all.indexOf(document.activeElement) + 1;
  const ahead = [...all.slice(next), ...all.slice(0, next)];
  ahead.find((element) => isPicking || element.matches(among))?.focus();
}

function openChat() {
  openSheet("chat");
  ($("#chat-form input") ?? $(".phrases button")).focus();
}

/** @type {Record<string, () => void>} */
const ARROWS = {
  ArrowLeft: () => moveFocus(-1),
  ArrowRight: () => moveFocus(1),
  ArrowUp: () => moveFocus(1, "[data-play]"),
};
/** @type {Record<string, () => void>} */
const LETTERS = {
  d: () => pressIfSeen($("#act")),
  p: () => pressIfSeen($("#act")),
  l: press("#last"),
  c: press("[value=catch]:not([hidden])"),
  s: press("#sort"),
  m: press("#mute"),
  t: () => $("#chat") && openChat(),
  "?": () => openSheet("keys"),
  ...Object.fromEntries(
    [1, 2, 3, 4].map((n) => [n, press(`#suit-picker:not([hidden]) .suits > :nth-child(${n})`)]),
  ),
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  const isInSheet = isSheetOpen() || Boolean(document.activeElement?.closest(".sheet"));
  if (event.key === "Escape") return isInSheet ? leaveSheet() : cancelPicker();
  if (isInSheet || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Enter" && event.repeat) return event.preventDefault(); // held, it would draw and then pass
  const scrolls = event.key === "ArrowUp" && document.activeElement?.matches(".felt");
  const action =
    (!scrolls && ARROWS[event.key]) ||
    ($("#letter-keys").checked && !event.repeat && LETTERS[event.key.toLowerCase()]);
  if (!action) return;
  event.preventDefault();
  action();
}

onPage("#table[hx-ext]", () => {
  listen(document, "keydown", onKey);
  $("#letter-keys").checked = recall("letter-keys", true);
  on("change", "#letter-keys", (/** @type {HTMLInputElement} */ { checked }) => keep("letter-keys", checked));
});
