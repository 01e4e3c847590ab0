// Shows each <time> in the visitor's own time zone.
import { $$ } from "./page.js";

const language = `${document.documentElement.lang}-CA`;
/** @type {Intl.DateTimeFormatOptions} */
const parts = { weekday: "long", day: "numeric", month: "long", hour: "numeric", minute: "2-digit" };

for (const time of $$("time[datetime]"))
  time.textContent = new Date(time.dateTime).toLocaleString(language, parts);
