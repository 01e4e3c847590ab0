// The htmx extension "socket". It carries a request for "command/" over the open socket, as the same form
// fields, and otherwise lets it go as an ordinary POST.
//
// A click is sent at once or never, since by later the table may have moved on. That is why htmx's own socket
// extension is not used: it keeps the clicks made offline, and sends them when it reconnects.
import { isCutOff, sendOverSocket, showAnswer, stopWaiting } from "./live.js";
import { $, toast } from "./page.js";

export const COMMAND_PATH = "command/";

htmx.defineExtension("socket", {
  // Returning false makes htmx drop the request.
  onEvent(name, { detail }) {
    if (name === "htmx:confirm" && detail.path === COMMAND_PATH) {
      if (isCutOff()) toast($("#toast").dataset.failed);
      // While an element waits for an answer, htmx would queue its next click.
      return !isCutOff() && !detail.elt.matches(".htmx-request");
    }
    if (name === "htmx:beforeRequest" && detail.requestConfig.path === COMMAND_PATH) {
      if (sendOverSocket(new URLSearchParams(detail.requestConfig.formData).toString())) return false;
      // On the request itself, since the element may have been replaced by the time it is answered.
      const table = $("#table");
      detail.xhr.addEventListener("loadend", () => {
        if (!table.isConnected) return;
        stopWaiting();
        showAnswer(detail.xhr);
      });
    }
    // Only showAnswer puts an answer in the page, which might otherwise be a Wi-Fi portal's.
    if (name === "htmx:beforeSwap" && detail.requestConfig.path === COMMAND_PATH) detail.shouldSwap = false;
    return true;
  },
});
