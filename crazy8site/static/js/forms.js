// A button shows that it is working from when it sends a form or an htmx request until the answer comes.
// It stays enabled, since a disabled button's name and value would be left out of the form.
import { $$ } from "./page.js";

const DOWNLOAD_MS = 1500;

/**
 * Stands in for `event.submitter`, which needs iOS 15.4. Enter in a field also clicks the form's button.
 * @type {HTMLButtonElement | null}
 */
let lastClicked = null;

/**
 * Marks the button behind a request, and returns a function that clears the mark.
 * @param {EventTarget | null} source The form or the button that sends the request.
 */
function showBusy(source) {
  const isSender = source === lastClicked || (lastClicked?.type === "submit" && source === lastClicked.form);
  const button = isSender ? lastClicked : null;
  button?.setAttribute("aria-busy", "true");
  return () => button?.removeAttribute("aria-busy");
}

document.addEventListener(
  "click",
  ({ target }) => {
    lastClicked = target instanceof Element ? target.closest("button") : null;
  },
  { capture: true },
);

addEventListener("submit", ({ target, defaultPrevented }) => {
  if (defaultPrevented || !(target instanceof HTMLFormElement)) return;
  const clear = showBusy(target);
  // A download leaves the page where it is, and no event says when it has arrived.
  if (target.matches("[action$='.json']")) setTimeout(clear, DOWNLOAD_MS);
});

document.addEventListener("htmx:beforeSend", (event) => {
  const { requestConfig, xhr } = /** @type {CustomEvent} */ (event).detail;
  xhr.addEventListener("loadend", showBusy(requestConfig.elt));
});

// Back can restore the page exactly as it was left.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted) for (const button of $$("button[aria-busy]")) button.removeAttribute("aria-busy");
});
