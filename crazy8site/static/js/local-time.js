// Shows each <time> in the visitor's own time zone.
import { onPage } from "./lifecycle.js";
import { $$ } from "./page.js";

/** @type {Intl.DateTimeFormatOptions} */
const parts = { weekday: "long", day: "numeric", month: "long", hour: "numeric", minute: "2-digit" };

onPage("time", () => {
  const language = `${document.documentElement.lang}-CA`;
  for (const time of $$("time[datetime]"))
    time.textContent = new Date(time.dateTime).toLocaleString(language, parts);
});
