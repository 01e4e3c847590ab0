// Keeps each page up to date: by the tab's one socket, and by polling whenever there is none.
//
// A page names its screen in `data-live`. Any other page shows only the notices of whoever is logged in. That one
// may hold a half-filled form, so it is never fetched again, and says nothing of a lost connection.
import { onPage } from "./lifecycle.js";
import { refresh } from "./navigation.js";
import { $, toast } from "./page.js";
import { showRegions } from "./regions.js";

const SILENCE_MS = 8500; // the server speaks at least every 7 s
const CONNECT_MS = 4000;
const QUEUED_MS = 30_000; // a busy server has asked this page to wait its turn
const LONGEST_POLL_PAUSE_MS = 8000;
const LONGEST_SOCKET_PAUSE_MS = 5000;
const POLL_TIMEOUT_MS = 5000;
// The close codes of games/live/connection.py.
const RELOAD = 4401;
const TOO_MANY = 4429;
const BUSY = 4503;
/** @type {Record<number, number>} */
const WAIT_AFTER_CLOSE_MS = { [TOO_MANY]: 30_000, [BUSY]: 2000 };

const POLL_MS = { atTable: 1000, elsewhere: 4000 };

const poller = makePoller();
let root = document.body;
let address = ""; // of the screen, or empty if there is nothing to keep up to date
let owner = ""; // a socket keeps the session and the language that it opened with
let pollMs = 0;
let unansweredShows = 0; // until they are answered, frames belong to the page before

/** @type {WebSocket | null} */
let socket = null;
let live = false; // the socket has spoken
let giveUpAt = 0; // on the socket, unless it speaks
let nextAttempt = 0;
let failures = 0;
let nextPoll = 0;
let isPollForThisPage = false;
let pollFailures = 0;
let pollTag = ""; // lets the server answer "nothing new" at almost no cost

/**
 * Sends a frame if the socket is live, and says whether it did. Nothing is ever kept for later.
 * @param {string} text
 */
export function sendOverSocket(text) {
  if (live) socket?.send(text);
  return live;
}

export const isLive = () => live;

/** Whether neither the socket nor polling is getting through. */
export const isCutOff = () => !$("#offline").hidden;

const hasOwnScreen = () => root !== document.body;

/** @param {boolean} isLost */
function showCutOff(isLost) {
  $("#offline").hidden = !(isLost && hasOwnScreen());
}

/** The site has been upgraded, or this person may no longer see the page as it is. */
function startAgain() {
  if (hasOwnScreen()) refresh();
  else address = "";
}

/**
 * Shows the regions that answer a poll or a move that was sent as an ordinary request.
 * @param {XMLHttpRequest} xhr
 */
export function showAnswer({ status, responseText }) {
  if (live) return;
  showCutOff(status === 0 || status >= 500);
  if (status === 200) showRegions(responseText);
}

/** Tells the page that no answer is to be expected to what it has sent so far. */
export function stopWaiting() {
  root.dispatchEvent(new Event("answered"));
}

/** An element for htmx to send polls from. Its failures show the banner, and no toast. */
function makePoller() {
  const source = document.body.appendChild(document.createElement("i"));
  source.hidden = true;
  source.dataset.quiet = source.dataset.lasting = "";
  source.setAttribute("hx-sync", "this:drop");
  source.setAttribute("hx-request", JSON.stringify({ timeout: POLL_TIMEOUT_MS }));
  source.addEventListener("htmx:afterRequest", (event) => {
    const { xhr } = /** @type {CustomEvent} */ (event).detail;
    if (!isPollForThisPage) return;
    showAnswer(xhr);
    planNextPoll(xhr);
    if (xhr.status === 403 || xhr.status === 404) startAgain();
  });
  return source;
}

/** @param {XMLHttpRequest} xhr The poll that has just ended. */
function planNextPoll(xhr) {
  if (xhr.status === 200 || xhr.status === 204) {
    pollFailures = 0;
    pollTag = xhr.getResponseHeader("X-Poll-Tag") ?? pollTag;
    return;
  }
  const pause = jittered(Math.min(LONGEST_POLL_PAUSE_MS, pollMs * 2 ** ++pollFailures));
  const asked = 1000 * Number(xhr.getResponseHeader("Retry-After")) || 0;
  nextPoll = Math.max(nextPoll, Date.now() + Math.max(pause, asked));
}

/**
 * Varies a wait at random, so that pages do not all come back at once.
 * @param {number} ms
 */
function jittered(ms) {
  return ms * (0.5 + Math.random());
}

function connect() {
  const url = new URL(`${address}live/`, location.href);
  url.protocol = url.protocol.replace("http", "ws");
  url.searchParams.set("language", document.documentElement.lang);
  url.searchParams.set("version", document.body.dataset.version ?? "");
  giveUpAt = Date.now() + CONNECT_MS;
  try {
    socket = new WebSocket(url);
  } catch {
    // Safari throws when a security policy forbids the socket, where other browsers close it.
    nextPoll = 0;
    return retryLater();
  }
  socket.onmessage = ({ data }) => hear(data);
  socket.onclose = ({ code }) => {
    drop(WAIT_AFTER_CLOSE_MS[code], code === RELOAD);
    if (code === RELOAD) startAgain();
    if (code === BUSY) nextPoll = nextAttempt + CONNECT_MS;
  };
}

/** @param {string} frame */
function hear(frame) {
  if (frame === "queued") {
    giveUpAt = nextPoll = Date.now() + QUEUED_MS;
    return;
  }
  giveUpAt = Date.now() + SILENCE_MS;
  if (!live && document.hidden) socket?.send("hidden");
  live = true;
  pollFailures = 0;
  pollTag = "";
  showCutOff(false);
  if (frame.startsWith("showing ")) unansweredShows--;
  if (!unansweredShows) root.dataset.connected = "";
  if (frame.startsWith("ping ")) {
    failures = 0;
    sendOverSocket(frame.replace("ping", "pong"));
  } else if (frame.startsWith("error ")) {
    toast(frame.replace(/^error \S+ /, ""));
    stopWaiting();
  } else if (!unansweredShows && !frame.startsWith("showing ")) {
    showRegions(frame);
  }
}

/** Gives up the socket, and plans the next attempt. */
function drop(wait = 0, isExpected = false) {
  if (!socket) return;
  socket.onmessage = socket.onclose = null;
  socket.close();
  socket = null;
  if (live) {
    showCutOff(!isExpected);
    if (!isExpected) nextPoll = 0;
    stopWaiting();
  }
  if (nextPoll === giveUpAt) nextPoll = 0; // it was queued, and has lost its place
  live = false;
  unansweredShows = 0;
  delete root.dataset.connected;
  retryLater(wait);
}

/** Waits longer after each failure. */
function retryLater(wait = 0) {
  nextAttempt = Date.now() + wait + jittered(Math.min(LONGEST_SOCKET_PAUSE_MS, 300 * 2 ** failures++));
}

function check() {
  const now = Date.now();
  if (now > giveUpAt) drop();
  // A forgotten tab must not keep someone "here", unless it holds their place in a game or an event.
  if (!address || (document.hidden && !$("[data-awake]"))) return drop(0, true);
  if (!socket && now >= nextAttempt) connect();
  if (!live && now >= nextPoll && !poller.matches(".htmx-request")) {
    nextPoll = now + pollMs;
    isPollForThisPage = true;
    const headers = { "X-Poll-Tag": pollTag };
    htmx
      .ajax("get", `${address}poll/`, { source: poller, target: poller, swap: "none", headers })
      .catch(() => {});
  }
}

function wake() {
  nextAttempt = 0;
  if (pollFailures) nextPoll = 0;
  check();
}

setInterval(check, 250);
addEventListener("online", wake);
addEventListener("offline", () => drop());
document.addEventListener("visibilitychange", () => {
  sendOverSocket(document.hidden ? "hidden" : "visible");
  if (!document.hidden) wake();
});

onPage("body", () => {
  const { session, notices } = document.body.dataset;
  const newOwner = `${session} ${document.documentElement.lang}`;
  // A socket that has not spoken yet cannot be told of another screen.
  if (socket && !(live && owner === newOwner)) {
    drop(0, true);
    nextAttempt = 0;
  }
  root = $("[data-live]") ?? document.body;
  address = root.dataset.live ?? notices ?? "";
  owner = newOwner;
  pollMs = $("#table, #lobby, #tv") ? POLL_MS.atTable : POLL_MS.elsewhere;
  [nextPoll, pollTag, isPollForThisPage] = [Date.now() + pollMs, "", false];
  showCutOff(false);
  if (address && sendOverSocket(`show ${address}`)) unansweredShows++;
  check();
});
