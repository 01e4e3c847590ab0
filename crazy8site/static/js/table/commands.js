// Follows each command from its tap to its answer, and says so if it was not played. The templates declare the
// commands, and htmx sends them.
import { onLeaving, onPage, subscribe } from "../lifecycle.js";
import { isLive } from "../live.js";
import { readLines } from "../news.js";
import { $, $$, toast } from "../page.js";
import { onRegions } from "../regions.js";
import { COMMAND_PATH } from "../socket-extension.js";
import { serverTime } from "./clock.js";

/**
 * A command that has had no answer yet, and the table as it was when it was sent.
 * @typedef {object} Command
 * @property {string} verb
 * @property {HTMLElement} source
 * @property {string} token
 * @property {number} revision
 * @property {string} hand
 * @property {boolean} overSocket
 * @property {number} timer
 */

const PATIENCE_MS = 4000;
export const TURN_VERBS = ["play", "draw", "pass"];
const PLAYED_FOR_ME = ["timed_out", "stood_in"];

let table = document.body;
/** @type {Set<Command>} */
const waiting = new Set();
/** @type {Set<(command: Command) => void>} */
const sentListeners = new Set();
/** @type {Set<(command: Command, wasTaken: boolean) => void>} */
const settledListeners = new Set();

let unansweredToken = ""; // the turn in which the player was last told that no answer came

/** @param {(command: Command) => void} listener */
export function onSent(listener) {
  subscribe(sentListeners, listener);
}

/** @param {(command: Command, wasTaken: boolean) => void} listener */
export function onSettled(listener) {
  subscribe(settledListeners, listener);
}

/** @param {string[]} verbs */
export function isWaitingFor(...verbs) {
  return [...waiting].some(({ verb }) => verbs.includes(verb));
}

export const isMoveOnItsWay = () => isWaitingFor(...TURN_VERBS);

function heldCards() {
  const ids = $$("#hand .card").map((card) => card.id);
  return ids.sort().join();
}

// A second tap would only repeat a command that is on its way, or answer the same turn again.
document.addEventListener("htmx:confirm", (event) => {
  const { path, elt } = /** @type {CustomEvent} */ (event).detail;
  if (path !== COMMAND_PATH) return;
  if (elt.matches("form, #act") ? isMoveOnItsWay() : elt.matches(".sent")) event.preventDefault();
});

// A command says which turn it answers and when it was tapped, so that the server can drop a late one.
document.addEventListener("htmx:configRequest", (event) => {
  const { path, parameters, elt } = /** @type {CustomEvent} */ (event).detail;
  if (path !== COMMAND_PATH) return;
  const { token, revision } = $("#now").dataset;
  parameters.token = token;
  parameters.sent = serverTime().toFixed(2);
  /** @type {Command} */
  const command = {
    verb: parameters.do,
    source: elt,
    token,
    revision: Number(revision),
    hand: heldCards(),
    overSocket: isLive(),
    timer: setTimeout(() => settle(command, false, table.dataset.unanswered), PATIENCE_MS),
  };
  waiting.add(command);
  if (elt.matches("button")) elt.classList.add("sent");
  for (const listener of sentListeners) listener(command);
});

/**
 * @param {Command} command
 * @param {boolean} wasTaken
 */
function settle(command, wasTaken, sentence = "") {
  if (!waiting.delete(command)) return;
  clearTimeout(command.timer);
  command.source.classList.remove("sent");
  if (sentence) toast(sentence);
  if (sentence === table.dataset.unanswered) unansweredToken = command.token;
  for (const listener of settledListeners) listener(command, wasTaken);
}

/**
 * Whether the turn that the command answered went by without it.
 * @param {Command} command
 */
function wasOvertaken({ verb, revision, hand }) {
  const since = readLines().flatMap(({ events }) => events.filter((event) => event.revision > revision));
  const playedForMe = since.some(
    ({ kind, seat }) => seat === table.dataset.seat && PLAYED_FOR_ME.includes(kind),
  );
  return playedForMe || (verb !== "pass" && hand === heldCards());
}

/** @param {Set<string>} replaced */
function settleByRegions(replaced) {
  if (!replaced.has("now")) return;
  const { token, revision } = $("#now").dataset;
  if (token !== unansweredToken && $("#toast").textContent === table.dataset.unanswered)
    $("#toast").hidden = true;
  for (const command of [...waiting]) {
    const isMove = TURN_VERBS.includes(command.verb);
    if (Number(revision) === command.revision) {
      // Over a socket, the server answers a command that changed nothing with the table as it is.
      if (command.overSocket) settle(command, false, isMove ? table.dataset.tooLate : "");
    } else if (!isMove) {
      settle(command, true);
    } else if (token !== command.token) {
      const isLost = wasOvertaken(command);
      settle(command, !isLost, isLost ? table.dataset.tooLate : "");
    }
  }
}

// No more answers will come: the line has dropped, a refusal has been shown, or a POST has ended. The regions
// that answer a POST follow at once, so they are given their chance first.
function settleUnanswered() {
  const commands = [...waiting];
  queueMicrotask(() => {
    for (const command of commands) {
      const isCutOff = !$("#offline").hidden;
      const isUnexplained = $("#toast").hidden && TURN_VERBS.includes(command.verb);
      settle(
        command,
        false,
        isCutOff ? table.dataset.unanswered : isUnexplained ? table.dataset.tooLate : "",
      );
    }
  });
}

onPage("#table[hx-ext]", () => {
  table = $("#table");
  onRegions(settleByRegions);
  table.addEventListener("answered", settleUnanswered);
  onLeaving(() => {
    for (const { timer } of waiting) clearTimeout(timer);
    waiting.clear();
  });
});
