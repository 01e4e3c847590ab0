// On every page: its socket, refusals, copying links, and preferences that show at once.
import "./forms.js";
import { on, onPage } from "./lifecycle.js";
import "./live.js";
import "./local-time.js";
import { $, $$, toast } from "./page.js";
import "./prefetch.js";
import "./wake-lock.js";

const RETRY_MS = 3000;
const PASSING_FAILURES = [0, 502, 503, 504]; // 0 is no answer at all

for (const failure of ["htmx:responseError", "htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(failure, (event) => {
    const { xhr, elt } = /** @type {CustomEvent} */ (event).detail;
    const isSentence = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
    if (elt.matches('[hx-get][hx-trigger^="load"]') && PASSING_FAILURES.includes(xhr.status)) loadLater(elt);
    else if (isSentence) toast(xhr.responseText);
    else if (!elt.matches("[data-quiet]")) toast($("#toast").dataset.failed);
  });
}

document.addEventListener("remark", (event) => toast(/** @type {CustomEvent} */ (event).detail.text));

/**
 * A part of a page that loads by itself has no button to press again.
 * @param {HTMLElement} part
 */
function loadLater(part) {
  const load = () =>
    part.isConnected && htmx.ajax("get", String(part.getAttribute("hx-get")), { source: part });
  // htmx rejects when there is no answer, and that failure has come to the listener above.
  setTimeout(() => Promise.resolve(load()).catch(() => {}), RETRY_MS * (0.5 + Math.random()));
}

/** @param {HTMLElement} button */
const textBeside = (button) =>
  /** @type {HTMLInputElement} */ (button.parentElement?.querySelector("input, textarea"));

function offerSharing() {
  for (const button of $$("[data-share]")) button.hidden = !navigator.share;
}
document.addEventListener("htmx:afterSettle", offerSharing);

onPage("body", () => {
  $("#not-started")?.remove();
  on("click", "[data-copy]", async (/** @type {HTMLElement} */ button) => {
    const input = textBeside(button);
    input.select();
    try {
      await navigator.clipboard.writeText(input.value);
    } catch {
      // Plain HTTP has no clipboard API. If this fails too, the link is left selected.
      if (!document.execCommand("copy")) return;
    }
    toast(button.dataset.copy || $("#toast").dataset.copied);
  });

  on("click", "[data-share]", (/** @type {HTMLElement} */ button) => {
    const field = textBeside(button);
    navigator.share({ [field.matches("textarea") ? "text" : "url"]: field.value }).catch(() => {});
  });
  on("click", "[data-print]", () => print());
  offerSharing();

  // A filter goes into the address, so that it survives a reload. htmx's own way needs its history, which is off.
  on(
    "htmx:afterRequest",
    "[data-keep-in-address]",
    (/** @type {HTMLElement} */ _form, /** @type {CustomEvent} */ { detail }) => {
      if (detail.successful) history.replaceState(null, "", detail.xhr.responseURL);
    },
  );

  on("change", "#preferences", (/** @type {HTMLFormElement} */ form) => {
    const chosen = new FormData(form);
    document.documentElement.dataset.theme = String(chosen.get("theme"));
    document.documentElement.classList.toggle("four-colours", chosen.has("four_colours"));
    $(".board")?.classList.toggle("large", chosen.has("large_cards"));
  });
});
