// Shows each hint once, when the server says that it matters.
import { on, onPage } from "../lifecycle.js";
import { $, $$, keep, recall, speak } from "../page.js";
import { onRegions } from "../regions.js";
import { onPreferences, prefers } from "./preferences.js";

const FIRST = "suit-only"; // shown from the start, until my first move
const seen = new Set(recall("hints", []));
/** @type {string | null | undefined} */
let showing = null;

function refresh() {
  const cues = [FIRST, ...($("#hand").dataset.hints?.split(" ") ?? [])];
  const wanted =
    prefers("hints") && !$("#verdict")
      ? cues.find((cue) => !seen.has(cue) && $(`[data-hint="${cue}"]`))
      : null;
  if (wanted && wanted !== showing) speak($(`[data-hint="${wanted}"]`));
  showing = wanted;
  $("#hint").hidden = !showing;
  for (const text of $$("[data-hint]")) text.hidden = text.dataset.hint !== showing;
}

function dismiss() {
  if (showing) keep("hints", [...seen.add(showing)]);
  refresh();
}

onPage("#table #hand", () => {
  showing = null;
  let wasOnTurn = $("#hand").matches(".on-turn");
  onRegions(() => {
    const onTurn = $("#hand").matches(".on-turn");
    if (wasOnTurn && !onTurn) dismiss();
    else refresh();
    wasOnTurn = onTurn;
  });
  on("click", "#hint-ok", dismiss);
  onPreferences(refresh);
  refresh();
});
