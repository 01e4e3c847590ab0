// Turns notifications on, from a tap and never otherwise, and keeps the site's copy of the subscription true.
import { listen, on, onPage } from "./lifecycle.js";
import { refresh } from "./navigation.js";
import { $, $$, keep, recall, toast } from "./page.js";

const isSupported = "serviceWorker" in navigator && "PushManager" in window && "Notification" in window;

const registered = async () => (isSupported ? navigator.serviceWorker.getRegistration() : undefined);
const subscribed = async () => (await registered())?.pushManager.getSubscription();

async function state() {
  if (!isSupported) return isSecureContext ? "unsupported" : "insecure";
  if (Notification.permission === "denied") return "denied";
  return $("#notify-me[data-on]") && (await subscribed()) ? "on" : "off";
}

async function showState() {
  const now = await state().catch(() => "unsupported");
  for (const part of $$("#notify-me [data-when]")) part.hidden = part.dataset.when !== now;
}

/**
 * Resolves to the site's refusal, or to nothing.
 * @param {PushSubscription} subscription
 * @param {Record<string, string>} [more]
 */
async function tellSite(subscription, more) {
  const { endpoint = "", keys } = subscription.toJSON();
  const body = new URLSearchParams({ endpoint, ...keys, time_zone: timeZone(), ...more });
  const headers = { ...JSON.parse(document.body.getAttribute("hx-headers") ?? "{}"), "HX-Request": "true" };
  const response = await fetch("/notifications/subscribe/", { method: "POST", body, headers });
  if (response.status === 204) return "";
  const isSentence = response.headers.get("Content-Type")?.startsWith("text/plain");
  return isSentence ? response.text() : $("#toast").dataset.failed;
}

const timeZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

/** @param {HTMLElement} button */
async function turnOn(button) {
  // Safari asks only if this comes straight from the tap.
  if ((await Notification.requestPermission()) !== "granted") return toast(button.dataset.refused);
  await navigator.serviceWorker.register("/worker.js");
  const { pushManager } = await navigator.serviceWorker.ready;
  const key = atob($("#notify-me").dataset.key.replace(/-/g, "+").replace(/_/g, "/"));
  const applicationServerKey = Uint8Array.from(key, (letter) => letter.charCodeAt(0));
  const old = await pushManager.getSubscription();
  const oldKey = new Uint8Array(old?.options.applicationServerKey ?? new ArrayBuffer(0));
  if (old && oldKey.join() !== applicationServerKey.join()) await old.unsubscribe();
  const refusal = await tellSite(
    await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey }),
  );
  toast(refusal || button.dataset.done);
  if (!refusal) refresh();
}

/** The language, the time zone and the browser's own address for pushes can all change. */
async function renew() {
  const subscription = await subscribed();
  if (!subscription) return;
  const facts = [
    document.body.dataset.session,
    document.documentElement.lang,
    timeZone(),
    subscription.endpoint,
  ];
  if (recall("push", "") !== facts.join() && !(await tellSite(subscription, { renew: "1" }))) {
    keep("push", facts.join());
  }
}

/** An open page shows whichever of them are still true. */
async function closeNotifications() {
  if (!document.hidden)
    for (const shown of (await (await registered())?.getNotifications()) ?? []) shown.close();
}

onPage("body[data-notices]", () => {
  const ignore = () => {};
  renew().catch(ignore);
  closeNotifications().catch(ignore);
  listen(document, "visibilitychange", () => closeNotifications().catch(ignore));
});

onPage("#notify-me", () => {
  showState();
  on("click", "#notify-me button[data-when]", async (button) => {
    if (button.matches("[aria-busy]")) return;
    button.setAttribute("aria-busy", "true");
    await turnOn(button).catch(() => toast($("#toast").dataset.failed));
    button.removeAttribute("aria-busy");
    showState();
  });
});
