// Two people on one device: at the other's turn, my hand is put away until they say that they hold the device.
import { on, onPage } from "../lifecycle.js";
import { $ } from "../page.js";
import { onRegions } from "../regions.js";

onPage("#pass-on", () => {
  let isAsked = false; // from the menu, as when a bot stands in for them
  function refresh() {
    const { turn } = $("#now").dataset;
    if (turn === $("#table").dataset.seat) isAsked = false;
    const isTheirs = turn === $("#pass-on").dataset.seat;
    $("#table").classList.toggle("passing-on", (isTheirs || isAsked) && !$("#verdict"));
  }
  on("click", "#pass-now", () => {
    $("#table").classList.add("passing-on");
    isAsked = true;
  });
  onRegions(refresh);
  refresh();
});
