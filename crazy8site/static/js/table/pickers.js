// Choosing a suit to ask for, or which cards of a rank to lay. Both live outside the regions.
import { $, $$, on } from "../page.js";

let open = null; // { picker, cardId, cancelled }
let select; // puts the group's order in the form
let group = []; // { code, leads, button, radio }, in the order to lay them

export function closePicker() {
  if (!open) return;
  const hadFocus = open.picker.contains(document.activeElement);
  open.picker.hidden = true;
  if (hadFocus) document.getElementById(open.cardId)?.focus({ preventScroll: true });
  open = null;
}

export function cancelPicker() {
  const cancelled = open?.cancelled;
  closePicker();
  cancelled?.();
}

function show(picker, card, cancelled, first) {
  open = { picker, cardId: card.id, cancelled };
  picker.hidden = false;
  first.focus({ preventScroll: true });
}

export function pickSuit(wild, cancelled) {
  const others = $$("#hand .card").filter((card) => card !== wild);
  const buttons = $$(".suits button");
  const held = buttons.map(({ value }) => others.filter((card) => card.id[1] === value).length);
  buttons.forEach((button, i) => ($("b", button).textContent = held[i]));
  show($("#suit-picker"), wild, cancelled, buttons[held.indexOf(Math.max(...held))]);
}

export function pickGroup(card, onOrder, cancelled) {
  select = onOrder;
  const proposed = card.dataset.play.split(" ");
  const codes = [...proposed, ...(card.dataset.spare?.split(" ") ?? [])];
  $("#group-cards").replaceChildren();
  group = codes.map((code, i) => {
    const inHand = document.getElementById(code);
    const [name] = inHand.getAttribute("aria-label").split(",");
    const entry = $("#group-card").content.firstElementChild.cloneNode(true);
    const button = Object.assign(document.createElement("button"), { type: "button", className: "card", textContent: inHand.textContent });
    const radio = $("input", entry);
    button.dataset.card = code;
    button.setAttribute("aria-label", name);
    button.setAttribute("aria-pressed", i < proposed.length);
    radio.setAttribute("aria-label", `${entry.textContent.trim()}, ${name}`);
    radio.checked = i === proposed.length - 1;
    entry.prepend(button);
    $("#group-cards").append(entry);
    return { code, leads: Boolean(inHand.dataset.play), button, radio };
  });
  $("#group-warning").hidden = !(codes.includes("JC") && codes.some((code) => ["JH", "JS"].includes(code)));
  refreshGroup();
  show($("#group-picker"), card, cancelled, $("#group-play"));
}

const chosen = () => group.filter(({ button }) => button.getAttribute("aria-pressed") === "true");

/** The chosen cards ending with `top` and starting with one that the server marked as fitting. */
function orderEndingWith(top) {
  const others = chosen().filter((entry) => entry !== top);
  if (!chosen().includes(top)) return null;
  if (!others.length) return top.leads ? [top] : null;
  const lead = others.find((entry) => entry.leads);
  return lead ? [lead, ...others.filter((entry) => entry !== lead), top] : null;
}

function currentOrder() {
  const top = group.find(({ radio }) => radio.checked);
  return top ? orderEndingWith(top) : null;
}

function refreshGroup() {
  for (const entry of group) entry.radio.disabled = !orderEndingWith(entry);
  if (!currentOrder()) {
    const top = group.filter(({ radio }) => !radio.disabled).pop();
    for (const { radio } of group) radio.checked = radio === top?.radio;
  }
  const order = currentOrder() ?? [];
  select(order.map(({ code }) => code));
  $("#group-play").disabled = !order.length;
  $("#group-order").replaceChildren(
    ...order.map(({ code, button }) => {
      const chip = Object.assign(document.createElement("b"), { className: "chip", textContent: button.textContent });
      chip.dataset.card = code;
      chip.setAttribute("role", "img");
      chip.setAttribute("aria-label", button.getAttribute("aria-label"));
      return chip;
    }),
  );
}

on("click", "#group-cards .card", (button) => {
  button.setAttribute("aria-pressed", button.getAttribute("aria-pressed") !== "true");
  refreshGroup();
});
on("change", "#group-cards input", refreshGroup);
on("click", "[data-cancel]", cancelPicker);
