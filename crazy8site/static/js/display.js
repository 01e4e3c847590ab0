// Keeps the screen on, for a TV that nobody touches or a phone that waits for its table.

function stayAwake() {
  if (!document.hidden) navigator.wakeLock?.request("screen").catch(() => {});
}
document.addEventListener("visibilitychange", stayAwake);
document.addEventListener("click", stayAwake); // iOS grants it only inside a tap
stayAwake();
