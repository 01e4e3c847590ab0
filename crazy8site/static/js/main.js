// The site's one script. Each module sets up only the pages that have its elements.
// scripts/check-front-end --fix links these into static/linked/main.js, which is what a site serves.
import "./site.js";
import "./event.js";
import "./fairness.js";
import "./heat-clock.js";
import "./home.js";
import "./lobby.js";
import "./new-event.js";
import "./new-lobby.js";
import "./review.js";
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
