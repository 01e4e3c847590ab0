// Loads the table's style sheet while someone is still on the way there. Safari ignores <link rel="prefetch">.
import { $ } from "./page.js";

addEventListener("load", () => {
  const styles = $("[data-prefetch]")?.dataset.prefetch;
  if (!styles) return;
  fetch(styles)
    .then((response) => response.blob())
    .catch(() => {}); // the table will ask again
});
