import "./fairness.js";
import "./live.js";
