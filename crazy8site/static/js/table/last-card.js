// "Last card!" A press is kept, and shown, until the server has made the call or has taken a play that carried
// it. So it can come ahead of a play, while one is on its way, or during a pause.
import { on, onPage } from "../lifecycle.js";
import { $, keep, recall } from "../page.js";
import { onRegions } from "../regions.js";
import { isWaitingFor, onSent, onSettled } from "./commands.js";

const DOUBLE_TAP_MS = 800;

onPage("#table[hx-ext]", () => {
  const address = $("#table").dataset.live;
  let pressed = recall("last-card", "") === address; // a reload does not lose it
  let tappedAt = -DOUBLE_TAP_MS;
  let carried = false; // by the play that is on its way

  /** @param {boolean} isPressed */
  function setPressed(isPressed) {
    if (pressed !== isPressed) keep("last-card", isPressed ? address : "");
    pressed = isPressed;
  }

  function show() {
    $("#last[aria-pressed]")?.setAttribute("aria-pressed", pressed);
    $("#selection [name=announce]")?.setAttribute("value", pressed);
  }

  // A later tap takes back a press that has not been used yet. The second half of a double tap does not.
  on("click", "#last:not(.called)", (/** @type {Element} */ button, /** @type {Event} */ { timeStamp }) => {
    const isTakenBack = button.matches("[aria-pressed=true]") && timeStamp - tappedAt > DOUBLE_TAP_MS;
    tappedAt = timeStamp;
    setPressed(!isTakenBack);
    show();
  });
  onSent((command) => {
    if (command.verb === "play") carried = pressed;
  });
  onSettled((command, wasTaken) => {
    if (command.verb === "play" && wasTaken && carried && !$("#last[value=announce]")) setPressed(false);
  });
  onRegions(() => {
    if ($("#last.called")) setPressed(false);
    show();
    if (pressed && !isWaitingFor("announce")) $("#last[value=announce]")?.click();
  });
  show();
});
