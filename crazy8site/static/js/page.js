// Small things that every script needs from the page.

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

let toastTimer;
export function toast(text) {
  const box = $("#toast");
  box.textContent = text;
  box.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.hidden = true), 3000 + 40 * text.length);
}

/** Tells screen readers, once, with each card by its spoken name. */
export function speak(...elements) {
  const line = document.createElement("p");
  for (const element of elements) line.append(...element.cloneNode(true).childNodes, " ");
  for (const card of $$("[aria-label]", line)) card.replaceWith(card.getAttribute("aria-label"));
  line.textContent += "";
  const log = $("#spoken");
  log.append(line);
  while (log.children.length > 20) log.firstChild.remove();
}

// Private windows may refuse storage. The game works without it.
export function recall(key, fallback) {
  try {
    return JSON.parse(localStorage.getItem(key)) ?? fallback;
  } catch {
    return fallback;
  }
}

export function keep(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
  } catch {}
}
