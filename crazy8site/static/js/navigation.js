// Takes a live page to the next one without loading the document again, so that the tab keeps its socket, its
// wake lock and its permission for sound. Every address is an ordinary page, which this fetches and puts in place.
//
// It serves a live page's forms, htmx's redirects, links marked `data-follow`, and Back and Forward among those.
import { turnPage } from "./lifecycle.js";
import { $, $$, speak, toast } from "./page.js";
import { noteUnsaved, restoreFocus } from "./unsaved.js";

/**
 * "tap" is the person's own doing. "history" is Back or Forward. "refresh" fetches the same page again, and
 * "lead" and "replace" are the site taking them elsewhere, with or without a new entry in the history.
 * @typedef {"tap" | "history" | "refresh" | "lead" | "replace"} Cause
 */

const TIMEOUT_MS = 15_000;
const RETRY_MS = 1500;
const LAST_LEAD = "last lead";

/** @type {{ cause: Cause, isForm: boolean, request: AbortController } | null} */
let pending = null;
/** @type {(() => void) | null} a visit that the site asked for while another was under way */
let putOff = null;
let shownPath = location.pathname;
/** @type {Map<string, number>} */
const scrolledTo = new Map();
let isUnloading = false;
let lastLead = "";
try {
  lastLead = sessionStorage.getItem(LAST_LEAD) ?? "";
} catch {}

/** Fetches this page again, since something outside its regions has changed. */
export function refresh() {
  if (!$("#leave.htmx-request")) visit(location.href, "refresh"); // that one's answer will say where to go
}

/**
 * Goes where a region's `data-leads-to` says. It arrives once at each address, so that Back works.
 * @param {ParentNode} within
 */
export function followLead(within) {
  const address = within.querySelector("[data-leads-to]")?.getAttribute("data-leads-to");
  if (address && address !== lastLead) visit(address, "lead");
}

/** @param {string} address */
function noteLeadFollowed(address) {
  lastLead = address;
  try {
    sessionStorage.setItem(LAST_LEAD, address);
  } catch {} // a private window may refuse
}

/**
 * @param {string} address
 * @param {Cause} cause
 * @param {URLSearchParams} [form] The fields of a POST.
 */
export async function visit(address, cause, form) {
  const isAsked = cause === "tap" || cause === "history";
  if (pending?.isForm && cause === "tap") return;
  if (isUnloading && !isAsked) {
    const from = shownPath;
    setTimeout(() => from === shownPath && visit(address, cause), RETRY_MS);
    return;
  }
  if (pending && !isAsked && !(pending.cause === "refresh" && cause !== "refresh")) {
    putOff ??= () => visit(address, cause);
    return;
  }
  pending?.request.abort();
  const attempt = { cause, isForm: Boolean(form), request: new AbortController() };
  pending = attempt;
  document.documentElement.dataset.loading = "";
  const timer = setTimeout(() => attempt.request.abort(), TIMEOUT_MS);
  const arrived = await fetchPage(address, form, attempt.request.signal).catch(() => null);
  clearTimeout(timer);
  if (pending !== attempt) return; // a later visit has taken over

  if (!arrived && !isAsked) {
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS * (0.5 + Math.random())));
    if (pending !== attempt) return;
    pending = null;
    return visit(address, cause);
  }
  const next = putOff;
  pending = putOff = null;
  delete document.documentElement.dataset.loading;
  if (arrived && cause === "lead") noteLeadFollowed(address);
  document.dispatchEvent(new Event("visited"));
  if (arrived?.page) {
    show(arrived.page, arrived.url, cause);
  } else if (arrived || cause === "history") {
    loadInFull(arrived?.url ?? address, cause);
  } else {
    toast($("#toast").dataset.failed);
    next?.();
  }
}

/**
 * Fetches a page with its style sheets. It rejects if there is no answer, or the site is in trouble.
 * @param {string} address
 * @param {URLSearchParams | undefined} form
 * @param {AbortSignal} signal
 * @returns {Promise<{ url: string, page: Document | null }>} with no page if it needs a full load
 */
async function fetchPage(address, form, signal) {
  const method = form ? "POST" : "GET";
  const response = await fetch(address, {
    method,
    body: form,
    signal,
    cache: "no-store",
    headers: { "X-Follow": "1" },
  });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const { version } = page.body.dataset;
  if (response.status > 500 || !version) throw new Error("The answer is not one of our pages.");
  // A refused form leaves the address as it was, since its own answers no GET.
  const followedTo = response.headers.get("X-Followed-To"); // see hosting/redirects.py
  const url = form && !response.redirected ? new URL(followedTo ?? "", location.href).href : response.url;
  if (version !== document.body.dataset.version) return { url, page: null }; // the site has been upgraded
  const abort = new Promise((_resolve, reject) => signal.addEventListener("abort", reject));
  const isReady = await Promise.race([addStyleSheets(page).catch(() => false), abort]);
  return { url, page: isReady ? page : null };
}

/**
 * @param {Document} page
 * @returns {string[]}
 */
const styleSheets = (page) =>
  $$("link[rel=stylesheet]:not([media])", page).map((link) => link.getAttribute("href"));

/**
 * Loads another page's sheets, which apply to nothing until that page is shown.
 * @param {Document} page
 */
async function addStyleSheets(page) {
  for (const link of $$("link[rel=stylesheet][media]")) link.remove(); // of a visit that was given up
  if (styleSheets(page).join() === styleSheets(document).join()) return [];
  const loads = styleSheets(page).map((href) => {
    const link = Object.assign(document.createElement("link"), { rel: "stylesheet", media: "not all", href });
    document.head.append(link);
    return new Promise((resolve, reject) => Object.assign(link, { onload: resolve, onerror: reject }));
  });
  return Promise.all(loads);
}

/**
 * @param {string} url
 * @param {Cause} cause
 */
function loadInFull(url, cause) {
  if (url.split("#")[0] === location.href.split("#")[0]) location.reload();
  else if (cause === "tap" || cause === "lead") location.assign(url);
  else location.replace(url);
}

/**
 * @param {Document} page
 * @param {string} url
 * @param {Cause} cause
 */
function show(page, url, cause) {
  const { pathname } = new URL(url);
  const isSamePage = pathname === shownPath;
  const focused = document.activeElement;
  const restoreUnsaved = isSamePage && cause === "refresh" ? noteUnsaved(document.body) : null;
  scrolledTo.set(shownPath, scrollY);
  if (!isSamePage && (cause === "tap" || cause === "lead")) history.pushState(null, "", url);
  else if (url !== location.href) history.replaceState(null, "", url);
  shownPath = pathname;
  turnPage(() => {
    replaceHead(page);
    replaceBody(page);
    restoreUnsaved?.(document.body);
  });
  scrollTo(0, restoreUnsaved || cause === "history" ? (scrolledTo.get(pathname) ?? 0) : 0);
  if (restoreUnsaved) restoreFocus(focused);
  else $("[autofocus]")?.focus();
  if (!isSamePage) speak($("title")); // as a screen reader would on a full load
}

/** @param {Document} page */
function replaceHead(page) {
  document.title = page.title;
  $("meta[name=theme-color]").content = $("meta[name=theme-color]", page).content;
  if (!$("link[rel=stylesheet][media]")) return;
  for (const link of $$("link[rel=stylesheet]")) {
    if (link.media) link.removeAttribute("media");
    else link.remove();
  }
}

/**
 * The alerts and the log for screen readers stay, since a live region must exist before it changes.
 * @param {Document} page
 */
function replaceBody(page) {
  copyAttributes(page.documentElement, document.documentElement);
  copyAttributes(page.body, document.body);
  // They may now be in another language.
  Object.assign($("#toast").dataset, $("#toast", page).dataset);
  $("#offline").textContent = $("#offline", page).textContent;
  for (const element of $$("noscript, body > [data-lasting]", page)) element.remove();
  for (const element of $$("body > :not([data-lasting])")) element.remove();
  document.body.prepend(...page.body.children);
  htmx.process(document.body);
}

/**
 * @param {Element} from
 * @param {Element} to
 */
function copyAttributes(from, to) {
  for (const name of to.getAttributeNames()) if (!from.hasAttribute(name)) to.removeAttribute(name);
  for (const { name, value } of from.attributes) to.setAttribute(name, value);
}

/**
 * Stands in for `event.submitter`, which needs iOS 15.4. Enter in a field also clicks the form's button.
 * @type {HTMLButtonElement | null}
 */
let lastClicked = null;
export const lastButtonClicked = () => lastClicked;

addEventListener(
  "click",
  ({ target }) => {
    lastClicked = target instanceof Element ? target.closest("button") : null;
  },
  { capture: true },
);

addEventListener("submit", (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (event.defaultPrevented || !$("[data-live]") || !form.matches("main form[method=post]")) return;
  event.preventDefault();
  const button = lastClicked?.form === form && lastClicked.type === "submit" ? lastClicked : null;
  const fields = new URLSearchParams(/** @type {any} */ (new FormData(form)));
  if (button?.name) fields.append(button.name, button.value);
  visit(button?.getAttribute("formaction") ?? form.getAttribute("action") ?? location.href, "tap", fields);
});

addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a[data-follow]");
  const asksForATab = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!link || event.defaultPrevented || asksForATab || !$("[data-live]")) return;
  event.preventDefault();
  visit(String(link.getAttribute("href")), "tap");
});

// htmx signals this on the element that sent the request, which a region may have replaced by then.
document.addEventListener("htmx:beforeSend", (sent) => {
  const { xhr, elt } = /** @type {CustomEvent} */ (sent).detail;
  if (!$("[data-live]")) return;
  const follow = (/** @type {CustomEvent} */ answered) => {
    const address = answered.detail.xhr === xhr && xhr.getResponseHeader("HX-Redirect");
    if (!address) return;
    answered.preventDefault();
    visit(address, "tap");
  };
  elt.addEventListener("htmx:beforeOnLoad", follow);
  xhr.addEventListener("loadend", () => elt.removeEventListener("htmx:beforeOnLoad", follow));
});

addEventListener("popstate", () => {
  if (location.pathname !== shownPath || pending) visit(location.href, "history");
});

// A page on its way somewhere else must not be called back by its socket.
addEventListener("beforeunload", () => {
  isUnloading = true;
  setTimeout(() => (isUnloading = false), 5000); // a download leaves the page where it is
});
addEventListener("pageshow", () => (isUnloading = false));
