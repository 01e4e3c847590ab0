// The service worker. It shows pushes, and nothing else: it answers no request, so it can serve nothing stale.
const worker = /** @type {any} */ (self);

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(worker.clients.claim()));

// Safari ends a subscription whose pushes show nothing, so each one shows, whatever page is open.
worker.addEventListener("push", (/** @type {any} */ event) => {
  const { body, lang, url, tag } = event.data.json();
  const options = { body, lang, tag, renotify: true, data: url, icon: "/static/img/icon-192.png" };
  event.waitUntil(worker.registration.showNotification("Crazy 8", options));
});

worker.addEventListener("notificationclick", (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(openPage(event.notification.data));
});

/** @param {string} url */
async function openPage(url) {
  const [page] = await worker.clients.matchAll({ type: "window" });
  if (!page) return worker.clients.openWindow(url);
  const [navigation] = await Promise.allSettled([page.navigate(url), page.focus()]);
  if (navigation.status === "rejected") return worker.clients.openWindow(url);
}
