// Keeps the page up to date: by a socket, and by polling whenever there is none.
//
// htmx's own socket extension is not used: it replays clicks made offline, and misses a frozen server.
import { $, toast } from "./page.js";
import { reload, showRegions } from "./regions.js";

const SILENCE_MS = 8500; // the server speaks at least every 7 s
const CONNECT_MS = 4000;
const POLL_MS = 1000;
const RELOAD = 4401;
const TOO_MANY = 4429;

const root = $("[data-live]");
const address = root.dataset.live;
const poller = quietSource("this:drop");
const commander = quietSource("this:queue all");

let socket = null;
let live = false; // the socket has spoken
let lastHeard = 0;
let nextAttempt = 0;
let failures = 0;
let nextPoll = Date.now() + POLL_MS;

/** Returns false if there is no line to send it on. Nothing is ever kept for later. */
export function send(command) {
  if (live) socket.send(JSON.stringify(command));
  else if ($("#offline").hidden) request("POST", "command/", commander, { command: JSON.stringify(command) });
  else return false;
  return true;
}

function quietSource(sync) {
  const source = document.body.appendChild(document.createElement("i"));
  Object.assign(source, { hidden: true }).dataset.quiet = "";
  source.setAttribute("hx-sync", sync);
  source.setAttribute("hx-request", '{"timeout": 5000}');
  source.addEventListener("htmx:afterRequest", ({ detail: { xhr } }) => answered(xhr, source));
  return source;
}

function request(method, path, source, values) {
  htmx.ajax(method, address + path, { source, target: source, swap: "none", values }).catch(() => {});
}

function answered({ status, responseText }, source) {
  if (source === commander) settle();
  if (live) return;
  $("#offline").hidden = status > 0 && status < 500;
  if (status === 200) showRegions(responseText);
  else if (source === poller && (status === 403 || status === 404)) reload();
}

function settle() {
  root.dispatchEvent(new Event("answered"));
}

function connect() {
  const url = new URL(`${address}live/?language=${document.documentElement.lang}`, location);
  url.protocol = url.protocol.replace("http", "ws");
  lastHeard = Date.now();
  socket = new WebSocket(url);
  socket.onmessage = ({ data }) => hear(data);
  socket.onclose = ({ code }) => {
    if (code === RELOAD) reload();
    drop(code === TOO_MANY ? 30_000 : 0);
  };
}

function hear(frame) {
  lastHeard = Date.now();
  live = true;
  $("#offline").hidden = true;
  root.dataset.connected = "";
  if (frame.startsWith("ping ")) {
    failures = 0;
    send({ do: "pong", value: frame.slice("ping ".length) });
  } else if (frame.startsWith("refused ")) {
    toast(frame.replace(/^refused \S+ /, ""));
    settle();
  } else {
    showRegions(frame);
  }
}

function drop(wait = 0) {
  socket.onmessage = socket.onclose = null;
  socket.close();
  socket = null;
  if (live) {
    $("#offline").hidden = false;
    nextPoll = 0;
    settle();
  }
  live = false;
  delete root.dataset.connected;
  nextAttempt = Date.now() + wait + Math.min(10_000, 300 * 2 ** failures++) * (0.5 + Math.random());
}

function check() {
  const now = Date.now();
  if (socket && now - lastHeard > (live ? SILENCE_MS : CONNECT_MS)) drop();
  if (!socket && now >= nextAttempt) connect();
  if (!live && now >= nextPoll) {
    nextPoll = now + POLL_MS;
    request("GET", "poll/", poller);
  }
}

function wake() {
  nextAttempt = 0;
  check();
}

setInterval(check, 250);
addEventListener("online", wake);
addEventListener("offline", () => socket && drop());
document.addEventListener("visibilitychange", () => document.hidden || wake());
connect();
