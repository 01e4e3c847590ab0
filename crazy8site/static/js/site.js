// On every page: refusals, copying links, and preferences that show at once.
import { $, $$, on, toast } from "./page.js";

document.addEventListener("htmx:responseError", (event) => {
  const { xhr, elt } = /** @type {CustomEvent} */ (event).detail;
  const isSentence = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  if (isSentence) toast(xhr.responseText);
  else if (!elt.matches("[data-quiet]")) toast($("#toast").dataset.failed);
});
for (const failure of ["htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(failure, (event) => {
    const { elt } = /** @type {CustomEvent} */ (event).detail;
    if (!elt.matches("[data-quiet]")) toast($("#toast").dataset.failed);
  });
}

/** @param {HTMLElement} button */
const linkBeside = (button) => /** @type {HTMLInputElement} */ (button.parentElement?.querySelector("input"));

on("click", "[data-copy]", async (/** @type {HTMLElement} */ button) => {
  const input = linkBeside(button);
  input.select();
  try {
    await navigator.clipboard.writeText(input.value);
  } catch {
    // Plain HTTP has no clipboard API. If this fails too, the link is left selected.
    if (!document.execCommand("copy")) return;
  }
  toast($("#toast").dataset.copied);
});

on("click", "[data-share]", (/** @type {HTMLElement} */ button) =>
  navigator.share({ url: linkBeside(button).value }).catch(() => {}),
);
function offerSharing() {
  for (const button of $$("[data-share]")) button.hidden = !navigator.share;
}
offerSharing();
document.addEventListener("htmx:afterSettle", offerSharing);

on("change", "#preferences", (/** @type {HTMLFormElement} */ form) => {
  const chosen = new FormData(form);
  document.documentElement.dataset.theme = String(chosen.get("theme"));
  document.documentElement.classList.toggle("four-colours", chosen.has("four_colours"));
  $(".board")?.classList.toggle("large", chosen.has("large_cards"));
});
