// Loads the table's scripts and style sheet while someone is still on the way there.
// Safari ignores <link rel="prefetch">, so the sheet is fetched.
import { $ } from "./page.js";

addEventListener("load", () => {
  const { styles, script } = $("[data-prefetch]")?.dataset ?? {};
  // The table will ask again for whatever fails.
  if (styles) {
    fetch(styles)
      .then((response) => response.blob())
      .catch(() => {});
  }
  if (script) import(script).catch(() => {});
});
