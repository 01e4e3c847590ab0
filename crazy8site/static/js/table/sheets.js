// The menu, rules, shortcuts and chat: one at a time, over the felt. On a wide screen the chat docks at the side.

import { scrollToNewest } from "../chat.js";
import { after, listen, on, onPage } from "../lifecycle.js";
import { $, $$ } from "../page.js";
import { onRegions } from "../regions.js";
import { onSent } from "./commands.js";
import { focusTable } from "./focus.js";
import { noteUncovering } from "./taps.js";

const MESSAGES_SHOWN_MS = 5000;
const wide = matchMedia("(min-width: 1000px) and (min-height: 521px)");
let open = ""; // the sheet over the felt
/** @type {boolean | undefined} until the player decides, the chat docks once it has something in it */
let wantsChat;

export const isSheetOpen = () => open !== "";

const docks = (/** @type {string | undefined} */ id) => id === "chat" && wide.matches;
const isDocked = () =>
  wide.matches && (wantsChat ?? Boolean($("#messages [data-id]") || $("#chat-form input")?.value));
const isShown = (/** @type {string} */ id) => (docks(id) ? isDocked() : id === open);

function refresh() {
  if (docks(open)) [open, wantsChat] = ["", true];
  for (const sheet of $$(".sheet")) sheet.hidden = !isShown(sheet.id);
  for (const button of $$("[data-sheet]"))
    button.setAttribute("aria-expanded", isShown(button.dataset.sheet));
  const isChatting = Boolean($("#chat:not([hidden])"));
  $("#table").classList.toggle("chatting", isChatting);
  if (isChatting) {
    $("#chat-button").classList.remove("unread");
    $("#bubble").hidden = true;
    scrollToNewest();
  }
}

/** @param {string} id */
export function openSheet(id) {
  open = id;
  refresh();
  $(`#${id} [data-close]`)?.focus({ preventScroll: true });
}

/** @param {string} id */
function closeSheet(id) {
  if (docks(id)) wantsChat = false;
  else open = "";
  refresh();
  noteUncovering();
  ($(`.bar [data-sheet="${id}"]`) ?? $(".bar [data-sheet=menu]")).focus();
}

/** Closes the open sheet, or else leaves the docked chat for the table. */
export function leaveSheet() {
  if (open) closeSheet(open);
  else if (document.activeElement?.closest("#chat")) focusTable();
}

function uncoverFelt() {
  open = "";
  refresh();
}

onPage("#table[hx-ext]", () => {
  [open, wantsChat] = ["", undefined];
  on("click", "[data-sheet]", (/** @type {HTMLElement} */ { dataset: { sheet = "" } }) =>
    isShown(sheet) ? closeSheet(sheet) : openSheet(sheet),
  );
  on("click", "[data-close], #choices [name=do]", (/** @type {Element} */ button) =>
    closeSheet(button.closest(".sheet")?.id ?? ""),
  );
  // A picker is about to open where the sheet is.
  on("click", "#hand [data-play]", () => $(".picker:not([hidden])") && uncoverFelt());
  onRegions((replaced) => {
    if (replaced.has("panel") && $("#verdict") && !$("#table.over") && open !== "chat") uncoverFelt();
    if (replaced.has("messages") && $("#chat").hidden) refresh();
  });
  // A chat that docked for a draft stays when the draft is sent or deleted.
  on("input", "#chat-form input", () => (wantsChat = wide.matches || wantsChat));
  listen(wide, "change", refresh);
  refresh();
  // Someone was typing as the game began. Their next letters must not act as shortcuts.
  if ($("#chat-text[data-had-focus]")) {
    openSheet("chat");
    $("#chat-text").focus();
  }
  // A message from the page before would otherwise take the feed's room for good.
  after(MESSAGES_SHOWN_MS, () => {
    for (const message of $$(".messages > p:not(.advice)")) message.remove();
  });
  onSent(({ verb }) => verb !== "ready" && $(".messages .advice")?.remove());
});
