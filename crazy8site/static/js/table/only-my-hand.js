// With the table on a TV, a phone can show just its hand. The choice lasts as long as the tab, rematches included.
import { on, onPage } from "../lifecycle.js";
import { $ } from "../page.js";

const KEY = "only my hand";

/** @param {boolean} isOn */
function show(isOn) {
  $("#table").classList.toggle("only-my-hand", isOn);
}

/** @param {boolean} isOn */
function choose(isOn) {
  show(isOn);
  try {
    sessionStorage.setItem(KEY, String(isOn));
  } catch {} // a private window may refuse
}

onPage("#table[hx-ext]", () => {
  on("click", "#only-my-hand", () => choose(true));
  on("click", "#whole-table", () => choose(false));
  try {
    show(Boolean($("#only-my-hand")) && sessionStorage.getItem(KEY) === "true");
  } catch {}
});
