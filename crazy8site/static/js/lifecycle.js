// A module loads once, while navigation.js puts one page after another in the same document. So a module sets a
// page up inside `onPage`, and whatever it starts there through this file stops when that page goes.

/** @type {{ selector: string, setUp: () => void }[]} */
const setUps = [];
/** @type {(() => void)[]} */
let cleanUps = [];

/**
 * Runs `setUp` for each page that has this element, beginning with the present one.
 * @param {string} selector
 * @param {() => void} setUp
 */
export function onPage(selector, setUp) {
  setUps.push({ selector, setUp });
  if (document.querySelector(selector)) setUp();
}

/** @param {() => void} cleanUp */
export function onLeaving(cleanUp) {
  cleanUps.push(cleanUp);
}

/** @param {() => void} replaceContent */
export function turnPage(replaceContent) {
  for (const cleanUp of cleanUps) cleanUp();
  cleanUps = [];
  replaceContent();
  for (const { selector, setUp } of setUps) if (document.querySelector(selector)) setUp();
}

/**
 * @param {EventTarget} target
 * @param {string} type
 * @param {(event: any) => void} listener
 */
export function listen(target, type, listener, capture = false) {
  target.addEventListener(type, listener, capture);
  onLeaving(() => target.removeEventListener(type, listener, capture));
}

/**
 * Listens on the document, since regions are replaced as the game goes on.
 * @param {string} type
 * @param {string} selector
 * @param {(element: any, event: any) => void} handler
 */
export function on(type, selector, handler) {
  listen(document, type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handler(element, event);
  });
}

/**
 * @param {number} ms
 * @param {() => void} action
 */
export function after(ms, action) {
  const timer = setTimeout(action, ms);
  onLeaving(() => clearTimeout(timer));
}

/**
 * @param {number} ms
 * @param {() => void} action
 */
export function every(ms, action) {
  const timer = setInterval(action, ms);
  onLeaving(() => clearInterval(timer));
}

/**
 * @template {{ disconnect(): void }} Observer
 * @param {Observer} observer
 */
export function forThisPage(observer) {
  onLeaving(() => observer.disconnect());
  return observer;
}

/**
 * Adds a listener to a module's own set of them, until the page goes.
 * @template Listener
 * @param {Set<Listener>} listeners
 * @param {Listener} listener
 */
export function subscribe(listeners, listener) {
  listeners.add(listener);
  onLeaving(() => listeners.delete(listener));
}
