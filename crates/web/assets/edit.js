import { update } from "./dom.js";
import { listenToChart } from "./drag.js";
import { connect } from "./socket.js";

let listing = "";

const send = connect(
  /** @param {{ html: string }} message */
  ({ html }) => {
    update(html);
    const rows = document.getElementById("rows");
    if (rows && rows.dataset.listing !== listing) [listing, rows.scrollTop] = [rows.dataset.listing ?? "", 0];
  },
);
listenToChart(send);

// Each control carries its action, under the name of the event that sets it off.
for (const type of ["click", "change", "input"]) {
  addEventListener(type, (event) => {
    const control = event.target instanceof Element && event.target.closest(`[data-${type}]`);
    if (!(control instanceof HTMLElement)) return;
    const action = JSON.parse(control.dataset[type] ?? "");
    if ("text" in action && "value" in control) action.text = control.value;
    // A number field hides text that it cannot read, which must not pass for an emptied field.
    if (control instanceof HTMLInputElement && control.validity.badInput) action.text = "that";
    if ("range" in action) action.range = event instanceof MouseEvent && event.shiftKey;
    send(action);
  });
}

addEventListener(
  "scroll",
  ({ target }) => {
    if (!(target instanceof HTMLElement) || target.id !== "rows") return;
    send({ do: "scroll", row: Math.max(0, Math.floor(target.scrollTop / Number(target.dataset.rowPx))) });
  },
  true,
);

addEventListener("keydown", (event) => {
  const { target, shiftKey } = event;
  const [key, command] = [event.key?.toLowerCase(), event.ctrlKey || event.metaKey];
  const typing = target instanceof HTMLElement && target.matches("select, [type=text], [type=search], [type=number]");
  if (command && key === "s") {
    // What is being typed belongs in the file.
    if (typing) {
      target.blur();
      target.focus();
    }
    send({ do: "save" });
  } else if (command && (key === "z" || key === "y") && !typing) {
    send({ do: key === "y" || shiftKey ? "redo" : "undo" });
  } else if (!command && key === "b" && !typing && !event.repeat) {
    send({ do: "toggle_help" });
  } else {
    return;
  }
  event.preventDefault();
});
