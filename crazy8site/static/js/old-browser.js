// A TV that is too old for the other scripts shows the table by loading its page again and again.
// Keep this to what browsers of 2015 understand.
const RELOAD_MS = 3000;

function reloadSoon() {
  setTimeout(location.reload.bind(location), RELOAD_MS);
}

function reloadUnlessStarted() {
  if (document.getElementById("not-started")) reloadSoon();
}

addEventListener("load", reloadUnlessStarted);
addEventListener("error", reloadSoon); // the scripts could be read, but use something that it lacks
