// Says that it is my turn beyond the page itself: in the tab's title, and by sound and vibration.
import { onPage } from "../lifecycle.js";
import { $ } from "../page.js";
import { onRegions } from "../regions.js";
import { buzz, sound } from "./sound.js";

onPage("#table[hx-ext]", () => {
  const title = document.title;
  let wasMyTurn = false;

  function followTurn() {
    const myTurn = Boolean($("#status.mine"));
    document.title = myTurn ? `▶ ${$("#table").dataset.yourTurn} · ${title}` : title;
    if (myTurn && !wasMyTurn) {
      queueMicrotask(() => sound("my_turn")); // after the sounds of the move that led to it
      buzz(60);
    }
    wasMyTurn = myTurn;
  }

  onRegions(followTurn);
  followTurn();
});
