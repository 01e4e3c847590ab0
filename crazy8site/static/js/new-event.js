// The form for an event: how long it will take, and its start in this browser's time zone.
import { on } from "./lifecycle.js";
import { $ } from "./page.js";

const form = $("#new-lobby");
const { heats, minutes, starts_at: startsAt, time_zone: timeZone } = form.elements;

function showDuration() {
  const breaks = ((heats.value - 1) * $("#duration").dataset.break) / 60;
  if (heats.value > 0 && minutes.value > 0)
    $("#duration b").textContent = Math.ceil(heats.value * minutes.value + breaks);
}

timeZone.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (form.dataset.startsAt) {
  const start = new Date(form.dataset.startsAt);
  startsAt.value = new Date(start.getTime() - 60_000 * start.getTimezoneOffset()).toISOString().slice(0, 16);
}
on("input", "#new-lobby", showDuration);
addEventListener("pageshow", showDuration);
