// On a page that is not otherwise kept up to date, fetches a person's notices, which also shows that they are here.
import { $ } from "./page.js";

const LOOK_EVERY_MS = 8000;
const address = $("[data-watch-notices]")?.dataset.watchNotices;
let lastSeen = "";

// It does not use htmx, whose requests reload the page after an upgrade, and with it a half-filled form.
async function look() {
  if (document.hidden) return;
  const response = await fetch(address ?? "").catch(() => null);
  const html = response?.ok ? await response.text() : "";
  if (!html || html === lastSeen) return;
  lastSeen = html;
  htmx.swap($("#notices"), html, { swapStyle: "outerHTML", swapDelay: 0, settleDelay: 0 });
}

if (address) setInterval(look, LOOK_EVERY_MS);
