// The forms for an event and a game night: the start in this browser's time zone, and how long an event will take.
import { listen, on, onPage } from "./lifecycle.js";
import { $ } from "./page.js";

function showDuration() {
  const { heats, minutes } = $("#new-lobby").elements;
  const breaks = ((heats.value - 1) * $("#duration").dataset.break) / 60;
  if (heats.value > 0 && minutes.value > 0)
    $("#duration b").textContent = Math.ceil(heats.value * minutes.value + breaks);
}

onPage("main [name=starts_at]", () => {
  const { form } = $("[name=starts_at]");
  const { starts_at: startsAt, time_zone: timeZone } = form.elements;
  timeZone.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (form.dataset.startsAt) {
    const start = new Date(form.dataset.startsAt);
    const local = new Date(start.getTime() - 60_000 * start.getTimezoneOffset());
    startsAt.value = local.toISOString().slice(0, 16);
  }
});

onPage("#new-lobby #duration", () => {
  on("input", "#new-lobby", showDuration);
  listen(window, "pageshow", showDuration);
});
