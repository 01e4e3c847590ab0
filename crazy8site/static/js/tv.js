// A TV and a projector. They show the table as a spectator's page does, and take no input.
import "./heat-clock.js";
import "./table/clock.js";
import "./table/feed.js";
import "./table/stage.js";
