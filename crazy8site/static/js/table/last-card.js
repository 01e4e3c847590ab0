// "Last card!" A press is kept, and shown, until the server has made the call or has taken a play that carried
// it. So it can come ahead of a play, while one is on its way, or during a pause.
import { $, on } from "../page.js";
import { onRegions } from "../regions.js";
import { isWaitingFor, onSent, onSettled } from "./commands.js";

let pressed = false;
let carried = false; // by the play that is on its way

function show() {
  $("#last[aria-pressed]")?.setAttribute("aria-pressed", pressed);
  $("#selection [name=announce]")?.setAttribute("value", pressed);
}

on("click", "#last:not(.called)", () => {
  pressed = true;
  show();
});
onSent((command) => {
  if (command.verb === "play") carried = pressed;
});
onSettled((command, wasTaken) => {
  if (command.verb === "play" && wasTaken && carried && !$("#last[value=announce]")) pressed = false;
});
onRegions(() => {
  if ($("#last.called")) pressed = false;
  show();
  if (pressed && !isWaitingFor("announce")) $("#last[value=announce]")?.click();
});
