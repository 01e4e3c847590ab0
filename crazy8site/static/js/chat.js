import { on, onLeaving, onPage } from "./lifecycle.js";
import { $, $$, speak } from "./page.js";
import { onRegions } from "./regions.js";

const lines = () => $$("#messages [data-id]");
const newest = () => Math.max(0, ...lines().map((line) => Number(line.dataset.id)));
let seen = 0;
let bubbleTimer;

export function scrollToNewest() {
  $("#chat-scroll")?.scrollTo(0, $("#chat-scroll").scrollHeight);
}

/** While the chat is folded away, a new message shows for a moment over the felt. */
function preview(line) {
  const bubble = $("#bubble");
  if (!bubble || !$("#chat").hidden) return;
  bubble.replaceChildren($("span", line).cloneNode(true));
  bubble.hidden = false;
  $("#chat-button").hidden = false;
  $("#chat-button").classList.add("unread");
  clearTimeout(bubbleTimer);
  bubbleTimer = setTimeout(() => (bubble.hidden = true), 4000);
}

onPage("#messages", () => {
  seen = newest();
  onLeaving(() => clearTimeout(bubbleTimer));
  onRegions((replaced) => {
    if (!replaced.has("messages")) return;
    const fresh = lines().filter((line) => Number(line.dataset.id) > seen);
    // The message on show may be the one that a moderator has just hidden.
    if ($("#bubble")) $("#bubble").hidden = true;
    for (const line of fresh.filter((line) => !line.matches(".mine"))) {
      speak($("span", line));
      preview(line);
    }
    if (fresh.length) scrollToNewest();
    seen = Math.max(seen, newest());
  });

  // A refused message stays in the box, and so does anything typed since sending.
  on("htmx:afterRequest", "#chat-form", (form, { detail }) => {
    const box = form.elements.text;
    const sent = detail.requestConfig.parameters.text;
    if (detail.successful && box.value.startsWith(sent)) box.value = box.value.slice(sent.length);
  });
  if (seen) scrollToNewest(); // it forces a layout, which a new table would only throw away
});
