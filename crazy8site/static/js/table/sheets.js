// The menu, rules, shortcuts and chat: one at a time, over the felt.
import { scrollToNewest } from "../chat.js";
import { $, $$, on } from "../page.js";

const wide = matchMedia("(min-width: 1000px) and (min-height: 521px)");
const chatIsDocked = () => wide.matches && $("#table").matches(".with-chat");
let open = null;

function show(id) {
  open = id;
  for (const sheet of $$(".sheet")) sheet.hidden = sheet.id !== id && !(sheet.id === "chat" && chatIsDocked());
  for (const button of $$("[data-sheet]")) button.setAttribute("aria-expanded", button.dataset.sheet === id);
  if ($("#chat:not([hidden])")) {
    $("#chat-button").classList.remove("unread");
    scrollToNewest();
  }
}

export function openSheet(id) {
  show(id);
  $(`#${id} [data-close]`)?.focus({ preventScroll: true });
}

export function closeSheet() {
  if (!open) return;
  const opener = $(`.bar [data-sheet="${open}"]`) ?? $(".bar [data-sheet=menu]");
  show(null);
  opener.focus();
}

on("click", "[data-sheet]", ({ dataset }) => (open === dataset.sheet ? closeSheet() : openSheet(dataset.sheet)));
on("click", "[data-close], #choices [name=do]", closeSheet);
// A picker is about to open where the sheet is.
on("click", "#hand.on-turn [data-play]", () => $(".picker:not([hidden])") && show(null));
wide.addEventListener("change", () => show(open));
show(null);
// A message from the page before would otherwise hide the top seats for good.
setTimeout(() => $$(".messages > p").forEach((message) => message.remove()), 5000);
