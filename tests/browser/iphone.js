// Makes a page behave as on an iPhone with a slow line, and gives the test its controls, as window.phone.
{
  const ONE_WAY_MS = 200;
  const phone = {
    /** What performance.now() reads. It stands still, as when iOS sleeps, unless the test moves it. */
    now: 0,
    /** @type {(() => void)[] | null} while this is a list, frames from the server wait in it */
    held: null,
    isDead: false,
    /** @type {string[]} the verb of each command sent */
    sent: [],
    wakeLocks: 0,
    release() {
      for (const deliver of phone.held?.splice(0) ?? []) deliver();
      phone.held = null;
    },
  };
  Object.assign(window, { phone });

  performance.now = () => phone.now;
  Object.defineProperty(UIEvent.prototype, "detail", { get: () => 1 });

  const request = async () => {
    if (window.event?.type !== "click") throw new DOMException("Not inside a tap", "NotAllowedError");
    phone.wakeLocks++;
    return { released: false, release() {} };
  };
  Object.defineProperty(navigator, "wakeLock", { value: { request } });

  window.WebSocket = class extends WebSocket {
    /** @param {string} text */
    send(text) {
      const verb = new URLSearchParams(text).get("do");
      if (verb) phone.sent.push(verb);
      if (!phone.isDead) setTimeout(() => this.readyState === this.OPEN && super.send(text), ONE_WAY_MS);
    }

    /** @param {((event: MessageEvent) => void) | null} hear */
    set onmessage(hear) {
      super.onmessage = (event) => {
        const deliver = () => hear?.(event);
        setTimeout(() => (phone.held ? phone.held.push(deliver) : deliver()), ONE_WAY_MS);
      };
    }
  };
}
