// The live table. The server says what is legal; these modules only select and show; htmx sends.
import "./fairness.js";
import "./table/attention.js";
import "./table/back-to-event.js";
import "./table/buttons.js";
import "./table/clock.js";
import "./table/commands.js";
import "./table/draw-offer.js";
import "./table/feed.js";
import "./table/focus.js";
import "./table/hand.js";
import "./table/hints.js";
import "./table/keys.js";
import "./table/last-card.js";
import "./table/only-my-hand.js";
import "./table/sheets.js";
import "./table/stage.js";
