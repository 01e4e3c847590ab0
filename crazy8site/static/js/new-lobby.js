// Keeps the form's parts in agreement as the host fills it in.
import { $, $$, on } from "./page.js";

const { elements } = $("#new-lobby");

function followPreset() {
  const switchedOn = $("[name=preset]:checked").dataset.rules.split(" ");
  for (const box of $$("#house-rules [type=checkbox]")) box.checked = switchedOn.includes(box.name);
}

function allowNoTimer() {
  $("[value=none]", elements.timer).disabled = elements.visibility.value === "public";
}

on("change", "[name=preset]", followPreset);
on("change", "[name=length]", ({ value }) => (elements.first_round.value = value));
on("change", "[name=visibility]", ({ value }) => {
  elements.timer.value = value === "public" ? "30" : "none";
  allowNoTimer();
});
if (elements.timer.value !== "none") allowNoTimer();
