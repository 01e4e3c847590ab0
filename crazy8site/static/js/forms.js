// A button shows that it is working from when it sends a form or an htmx request until the answer comes.
// It stays enabled, since a disabled button's name and value would be left out of the form.
import { lastButtonClicked } from "./navigation.js";
import { $$ } from "./page.js";

const DOWNLOAD_MS = 1500;

/**
 * Marks the button behind a request, and returns a function that clears the mark.
 * @param {EventTarget | null} source The form or the button that sends the request.
 */
function showBusy(source) {
  const lastClicked = lastButtonClicked();
  const isSender = source === lastClicked || (lastClicked?.type === "submit" && source === lastClicked.form);
  const button = isSender ? lastClicked : null;
  button?.setAttribute("aria-busy", "true");
  return () => button?.removeAttribute("aria-busy");
}

// On the document, so that it comes before navigation.js takes the form over.
document.addEventListener("submit", ({ target, defaultPrevented }) => {
  if (defaultPrevented || !(target instanceof HTMLFormElement)) return;
  const clear = showBusy(target);
  // A download leaves the page where it is, and no event says when it has arrived.
  if (target.matches("[action$='.json']")) setTimeout(clear, DOWNLOAD_MS);
});

document.addEventListener("htmx:beforeSend", (event) => {
  const { requestConfig, xhr } = /** @type {CustomEvent} */ (event).detail;
  xhr.addEventListener("loadend", showBusy(requestConfig.elt));
});

function clearAll() {
  for (const button of $$("button[aria-busy]")) button.removeAttribute("aria-busy");
}
document.addEventListener("visited", clearAll);
addEventListener("pageshow", ({ persisted }) => persisted && clearAll()); // Back can restore a page as it was left
