// Takes away what iOS 15.0 or Firefox 115 lacks, before the page's own scripts run.

/** @type {[object, string][]} */
const MISSING = [
  [window, "BroadcastChannel HTMLDialogElement requestIdleCallback structuredClone"],
  [Array.prototype, "at findLast findLastIndex toReversed toSorted toSpliced with"],
  [String.prototype, "at"],
  [Object, "groupBy hasOwn"],
  [Promise, "withResolvers"],
  [AbortSignal, "any timeout"],
  [Crypto.prototype, "randomUUID"],
  [Navigator.prototype, "locks userActivation vibrate wakeLock"],
  [Document.prototype, "startViewTransition"],
  [Element.prototype, "checkVisibility"],
  [HTMLElement.prototype, "hidePopover inert popover showPopover"],
  [HTMLFormElement.prototype, "requestSubmit"],
  [SubmitEvent.prototype, "submitter"],
];
for (const [owner, names] of MISSING) {
  for (const name of names.split(" ")) Reflect.deleteProperty(owner, name);
}

// Safari before 16 throws unless the policy names the socket's origin. The test supplies the page's policy.
window.WebSocket = class extends WebSocket {
  /** @param {string | URL} url */
  constructor(url) {
    const policy = sessionStorage.policy;
    if (!policy.split(/[ ;]/).includes(new URL(url).origin)) throw new DOMException("", "SecurityError");
    super(url);
  }
};
