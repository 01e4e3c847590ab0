// Choosing a suit to ask for, or which cards of a rank to lay. Both live outside the regions.
import { on, onPage } from "../lifecycle.js";
import { $, $$ } from "../page.js";

/** @typedef {{ cards: string[], penalty: number }} Play */

/** @type {{ picker: HTMLElement, cardId: string, cancelled: () => void } | null} */
let open = null;
/** @type {string[]} the ids of the cards picked for a group, in the order picked */
let picked = [];
/** @type {string[]} the ids of the cards that the group picker offers */
let offered = [];

const selection = () => $("#selection [name=cards]");

/** @returns {string[]} */
export const selected = () => selection().value.split(" ");

/** @param {string[]} codes */
export function select(codes) {
  selection().value = codes.join(" ");
}

/**
 * The server's list of the ways to lay cards of this rank.
 * @param {string} rank
 * @returns {Play[]}
 */
function playsOf(rank) {
  /** @type {string[]} */
  const listed = ($("#hand").dataset.groups ?? "").split(",");
  return listed
    .filter((play) => play.startsWith(rank))
    .map((play) => play.split(" "))
    .map((words) => ({ cards: words.slice(0, -1), penalty: Number(words[words.length - 1]) }));
}

/**
 * The picker that this card needs, if it fits and leaves a choice to make.
 * @param {HTMLElement | null} card
 * @returns {HTMLElement | null}
 */
export function pickerFor(card) {
  if (!card?.dataset.play) return null;
  if (card.matches(".wild")) return "final" in $("#hand").dataset ? null : $("#suit-picker");
  return playsOf(card.id[0]).length ? $("#group-picker") : null;
}

/**
 * @param {HTMLElement} card
 * @param {() => void} cancelled
 */
export function openPicker(card, cancelled) {
  const picker = pickerFor(card);
  if (!picker) return;
  open = { picker, cardId: card.id, cancelled };
  offered = [];
  const likeliest = picker.id === "suit-picker" ? fillSuits(card) : fillGroup(card);
  picker.hidden = false;
  $("#table").classList.add("picking");
  likeliest.focus({ preventScroll: true });
}

export function closePicker() {
  if (!open) return;
  const hadFocus = open.picker.contains(document.activeElement);
  open.picker.hidden = true;
  $("#table").classList.remove("picking");
  if (hadFocus) document.getElementById(open.cardId)?.focus({ preventScroll: true });
  open = null;
}

export function cancelPicker() {
  const cancelled = open?.cancelled;
  closePicker();
  cancelled?.();
}

/** Brings an open picker into line with a new hand, such as after a draw. */
export function refreshPicker() {
  if (!open) return;
  const card = document.getElementById(open.cardId);
  if (!card || pickerFor(card) !== open.picker) cancelPicker();
  else if (open.picker.id === "suit-picker") fillSuits(card);
  else fillGroup(card);
}

/**
 * Returns the button of the suit that I hold most of.
 * @param {HTMLElement} wild
 */
function fillSuits(wild) {
  const others = $$("#hand .card").filter((card) => card !== wild);
  const buttons = $$(".suits button");
  const held = buttons.map(({ value }) => others.filter((card) => card.id[1] === value).length);
  buttons.forEach((button, i) => {
    button.querySelector("b").textContent = held[i];
  });
  return buttons[held.indexOf(Math.max(...held))];
}

/**
 * Offers the cards of this one's rank, with the server's proposal picked. While the same cards are on offer,
 * what the player has picked stays. Returns the button that plays them.
 * @param {HTMLElement} card
 */
function fillGroup(card) {
  const ids = $$(`#hand [data-card^="${card.id[0]}"]`).map(({ id }) => id);
  if (ids.length !== offered.length) {
    const proposed = (card.dataset.play ?? "").split(" ");
    picked = proposed.map((code, i) => (proposed.indexOf(code) < i ? `${code}2` : code));
    offered = [...picked, ...ids.filter((id) => !picked.includes(id))];
    $("#group-cards").replaceChildren(...offered.map(groupButton));
  }
  showGroup();
  return $("#group-play");
}

/**
 * @template {HTMLElement} T
 * @param {T} element
 * @param {string} className
 * @param {string} id of a card in the hand
 */
function dressAs(element, className, id) {
  const card = $(`#hand [id="${id}"]`);
  Object.assign(element, { className, textContent: card.textContent });
  element.dataset.card = card.dataset.card;
  element.setAttribute("aria-label", card.getAttribute("aria-label").split(",")[0]);
  return element;
}

/** @param {string} id */
function groupButton(id) {
  return Object.assign(dressAs(document.createElement("button"), "card", id), { type: "button", value: id });
}

/** @param {string} code */
function chip(code) {
  const element = dressAs(document.createElement("b"), "chip", code);
  element.setAttribute("role", "img");
  return element;
}

/** The play of the picked cards that ends with the last one picked, or else any play of them. */
function pickedPlay() {
  const codes = picked.map((id) => id.slice(0, 2));
  const sorted = [...codes].sort().join();
  const plays = playsOf(offered[0][0]).filter(({ cards }) => [...cards].sort().join() === sorted);
  return plays.find(({ cards }) => cards[cards.length - 1] === codes[codes.length - 1]) ?? plays[0];
}

function showGroup() {
  const { cards, penalty } = pickedPlay() ?? { cards: [], penalty: 0 };
  select(cards);
  for (const button of $$("#group-cards .card"))
    button.setAttribute("aria-pressed", picked.includes(button.value));
  $("#group-play").disabled = !cards.length;
  $("#group-order").replaceChildren(...cards.map(chip));
  $("#group-penalty").hidden = !penalty;
  $("#group-penalty span").textContent = `+${penalty}`;
}

onPage("#table[hx-ext]", () => {
  open = null;
  on("click", "#group-cards .card", (/** @type {HTMLButtonElement} */ { value }) => {
    picked = picked.includes(value) ? picked.filter((id) => id !== value) : [...picked, value];
    showGroup();
  });
  on("click", "[data-cancel]", cancelPicker);
});
