import { $, $$, keep, on, recall } from "../page.js";
import { cancelPicker } from "./pickers.js";
import { closeSheet, openSheet } from "./sheets.js";

const press = (selector) => () => $(selector)?.click();

function moveFocus(by, among = "#hand .card") {
  const picker = $(".picker:not([hidden])");
  const all = picker ? $$("button:enabled", picker) : $$("#hand .card");
  const start = all.indexOf(document.activeElement);
  const ahead = all.map((_, i) => all.at(((start < 0 && by < 0 ? 0 : start) + by * (i + 1)) % all.length));
  ahead.find((element) => picker || element.matches(among))?.focus();
}

function openChat() {
  openSheet("chat");
  ($("#chat-form input") ?? $(".phrases button")).focus();
}

const ARROWS = {
  ArrowLeft: () => moveFocus(-1),
  ArrowRight: () => moveFocus(1),
  ArrowUp: () => moveFocus(1, "[data-play]"),
};
const LETTERS = {
  d: press("#act"),
  p: press("#act"),
  l: press("#last"),
  c: press("[value=catch]:not([hidden])"),
  s: press("#sort"),
  m: press("#mute"),
  t: () => $("#chat") && openChat(),
  "?": () => openSheet("keys"),
  ...Object.fromEntries([1, 2, 3, 4].map((n) => [n, press(`#suit-picker:not([hidden]) .suits > :nth-child(${n})`)])),
};

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    cancelPicker();
    return closeSheet();
  }
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input:not([type=checkbox]), select")) return;
  const arrow = !event.target.closest(".sheet") && ARROWS[event.key];
  const action = arrow || ($("#letter-keys").checked && !event.repeat && LETTERS[event.key.toLowerCase()]);
  if (!action) return;
  event.preventDefault();
  action();
});

$("#letter-keys").checked = recall("letter-keys", true);
on("change", "#letter-keys", ({ checked }) => keep("letter-keys", checked));
