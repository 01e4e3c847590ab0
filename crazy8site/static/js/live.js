// Keeps the page up to date: by a socket, and by polling whenever there is none.
import { $, toast } from "./page.js";
import { reload, showRegions } from "./regions.js";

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

const root = $("[data-live]");
const address = root.dataset.live;
const pollsOnly = "pollsOnly" in root.dataset; // a page that changes too seldom to need a socket
const POLL_MS = pollsOnly ? 3000 : /^\/(table|tv)\//.test(address) ? 1000 : 4000;
const poller = makePoller();

/** @type {WebSocket | null} */
let socket = null;
let live = false; // the socket has spoken
let giveUpAt = 0; // on the socket, unless it speaks
let nextAttempt = 0;
let failures = 0;
let nextPoll = Date.now() + POLL_MS;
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

/** Whether neither the socket nor polling is getting through. */
export const isCutOff = () => !$("#offline").hidden;

/**
 * Shows the regions that answer a poll or a move that was sent as an ordinary request.
 * @param {XMLHttpRequest} xhr
 */
export function showAnswer({ status, responseText }) {
  if (live) return;
  $("#offline").hidden = status > 0 && status < 500;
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
  source.dataset.quiet = "";
  source.setAttribute("hx-sync", "this:drop");
  source.setAttribute("hx-request", JSON.stringify({ timeout: POLL_TIMEOUT_MS }));
  source.addEventListener("htmx:afterRequest", (event) => {
    const { xhr } = /** @type {CustomEvent} */ (event).detail;
    showAnswer(xhr);
    planNextPoll(xhr);
    if (xhr.status === 403 || xhr.status === 404) reload();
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
  const pause = jittered(Math.min(LONGEST_POLL_PAUSE_MS, POLL_MS * 2 ** ++pollFailures));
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
    if (code === RELOAD) reload();
    drop(WAIT_AFTER_CLOSE_MS[code]);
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
  live = true;
  pollFailures = 0;
  pollTag = "";
  $("#offline").hidden = true;
  root.dataset.connected = "";
  if (frame.startsWith("ping ")) {
    failures = 0;
    sendOverSocket(frame.replace("ping", "pong"));
  } else if (frame.startsWith("error ")) {
    toast(frame.replace(/^error \S+ /, ""));
    stopWaiting();
  } else {
    showRegions(frame);
  }
}

/** Gives up the socket, and plans the next attempt. */
function drop(wait = 0) {
  if (!socket) return;
  socket.onmessage = socket.onclose = null;
  socket.close();
  socket = null;
  if (live) {
    $("#offline").hidden = false;
    nextPoll = 0;
    stopWaiting();
  }
  if (nextPoll === giveUpAt) nextPoll = 0; // it was queued, and has lost its place
  live = false;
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
  if (pollsOnly && document.hidden) return;
  if (!pollsOnly && !socket && now >= nextAttempt) connect();
  if (!live && now >= nextPoll) {
    nextPoll = now + POLL_MS;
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
document.addEventListener("visibilitychange", () => document.hidden || wake());
check();
