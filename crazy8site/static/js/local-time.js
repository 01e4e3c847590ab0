// Shows each <time> in the visitor's own time zone, and tells the site that zone, for the daily deal.
import { onPage } from "./lifecycle.js";
import { refresh } from "./navigation.js";
import { $, $$ } from "./page.js";
import { onRegions } from "./regions.js";

/** @type {Intl.DateTimeFormatOptions} */
const parts = { weekday: "long", day: "numeric", month: "long", hour: "numeric", minute: "2-digit" };
const A_YEAR = 365 * 24 * 3600;

function showLocalTimes() {
  const language = `${document.documentElement.lang}-CA`;
  for (const time of $$("time[datetime]"))
    time.textContent = new Date(time.dateTime).toLocaleString(language, parts);
}

function tellTimeZone() {
  const cookie = `time_zone=${Intl.DateTimeFormat().resolvedOptions().timeZone}`;
  const isKnown = () => document.cookie.split("; ").includes(cookie);
  const wasKnown = isKnown();
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS and iOS 18
  document.cookie = `${cookie}; max-age=${A_YEAR}; path=/; samesite=lax`;
  if (!wasKnown && isKnown() && $("[data-goes-by-my-day]")) refresh();
}

onPage("body", () => {
  showLocalTimes();
  onRegions(showLocalTimes);
  tellTimeZone();
});
