import { after, onPage } from "../lifecycle.js";
import { prefers } from "./preferences.js";

// Each sound is a few quiet notes, in hertz.
/** @type {Record<string, number[]>} */
const TUNES = {
  played: [330],
  drew: [220],
  drew_penalty: [247, 220, 196],
  caught: [392, 262, 196],
  announced: [784, 988],
  skipped: [294, 208],
  reversed: [440, 554, 440],
  threatened: [196, 185],
  cancelled: [392, 587],
  new_round: [523, 659, 784],
  won: [523, 659, 784, 1047, 784, 1047],
  nudged: [880, 659, 880, 659, 880],
  refused_end: [392, 330],
  my_turn: [659, 880],
};
const NOTE_SECONDS = 0.09;
const OPEN_AFTER_MS = 500;
const VOLUME = 0.06;
/** @type {AudioContext | undefined} */
let audio;
let busyUntil = 0;

// Opening the audio is slow enough to hold up a tap, so it is done beforehand, once a lobby or a table is shown.
onPage("[data-awake]", () => after(OPEN_AFTER_MS, () => (audio ??= new AudioContext())));

// Browsers allow sound only after a tap or a key.
for (const gesture of ["click", "keydown"]) {
  document.addEventListener(gesture, ({ isTrusted }) => {
    if (isTrusted && audio?.state !== "running") audio?.resume();
  });
}

/** @param {number} milliseconds */
export function buzz(milliseconds) {
  if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(milliseconds);
}

/** @param {string[]} kinds */
export function sound(...kinds) {
  if (audio?.state !== "running" || !prefers("sound") || busyUntil > audio.currentTime + 0.6) return;
  for (const frequency of kinds.flatMap((kind) => TUNES[kind] ?? [])) {
    const start = Math.max(audio.currentTime, busyUntil);
    busyUntil = start + NOTE_SECONDS;
    const [note, volume] = [new OscillatorNode(audio, { type: "triangle", frequency }), new GainNode(audio)];
    volume.gain.setValueAtTime(VOLUME, start);
    volume.gain.exponentialRampToValueAtTime(0.001, start + 2 * NOTE_SECONDS);
    note.connect(volume).connect(audio.destination);
    note.start(start);
    note.stop(start + 2 * NOTE_SECONDS);
  }
}
