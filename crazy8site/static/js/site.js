// On every page: refusals, copying links, and preferences that show at once.
import { $, $$, on, toast } from "./page.js";

document.addEventListener("htmx:responseError", ({ detail: { xhr, elt } }) => {
  const isSentence = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
  if (isSentence) toast(xhr.responseText);
  else if (!elt.matches("[data-quiet]")) toast($("#toast").dataset.failed);
});
for (const failure of ["htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(failure, ({ detail: { elt } }) => {
    if (!elt.matches("[data-quiet]")) toast($("#toast").dataset.failed);
  });
}

const linkBeside = (button) => $("input", button.parentElement);

on("click", "[data-copy]", async (button) => {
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

on("click", "[data-share]", (button) => navigator.share({ url: linkBeside(button).value }).catch(() => {}));
function offerSharing() {
  for (const button of $$("[data-share]")) button.hidden = !navigator.share;
}
offerSharing();
document.addEventListener("htmx:afterSettle", offerSharing);

on("change", "#preferences", ({ elements }) => {
  document.documentElement.dataset.theme = elements.theme.value;
  document.documentElement.classList.toggle("four-colours", elements.four_colours.checked);
  $(".board")?.classList.toggle("large", elements.large_cards.checked);
});
