// After a moment at the podium, an event's table leads back to the standings, where the next heat is dealt.
import "../heat-clock.js";
import { after, onPage } from "../lifecycle.js";
import { visit } from "../navigation.js";
import { $ } from "../page.js";
import { onRegions } from "../regions.js";

const PODIUM_MS = 6000;

onPage("#table[hx-ext]", () => {
  const wasRunning = !$("#verdict");
  let isLeaving = false;

  function leaveSoon() {
    const link = $("#to-event");
    if (isLeaving || !$("#verdict") || !link || !(wasRunning || "goesOn" in link.dataset)) return;
    isLeaving = true;
    after(PODIUM_MS, () => visit(link.href, "replace"));
  }

  onRegions(leaveSoon);
  leaveSoon();
});
