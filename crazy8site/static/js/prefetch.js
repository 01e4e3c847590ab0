// Puts the table's script and style sheet in the browser's cache while someone is still on the way there.
// Safari ignores <link rel="prefetch">, so they are fetched.
import { $ } from "./page.js";

addEventListener("load", () => {
  for (const url of $("[data-prefetch]")?.dataset.prefetch.match(/\S+/g) ?? []) {
    fetch(url)
      .then((response) => response.blob())
      .catch(() => {}); // the table will ask again
  }
});
