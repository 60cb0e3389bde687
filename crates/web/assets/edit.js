// The script of the editor's page.
// The server renders everything, and this reports what the user does.

import { actionOf } from "./action.js";
import { isInUse, updatePage } from "./dom.js";
import { listenToChart } from "./drag.js";
import { listenToShortcuts } from "./shortcuts.js";
import { connect } from "./socket.js";

/**
 * The action that each field had when typing in it began. Another tab may move things before the
 * typing ends, and the text must still go where it was meant to.
 * @type {WeakMap<EventTarget, import("./action.js").Action>}
 */
const actionsBeingTyped = new WeakMap();
/** Whether a field was being typed in at the last press of the mouse, which ends the typing. */
let wasTypingAtPress = false;
/** The search and the filter that the list of objects shows the results of. */
let shownListing = "";

const send = connect(onMessage);
listenToChart(send);
listenToShortcuts(send);
addEventListener("pointerdown", () => {
  wasTypingAtPress = isInUse(document.activeElement);
});
addEventListener("input", rememberActionOfField);
addEventListener("focusout", ({ target }) => {
  if (target) actionsBeingTyped.delete(target);
});
for (const type of ["click", "change", "input"]) addEventListener(type, sendActionOfControl);
// A scroll event does not bubble, so it is caught on its way down.
addEventListener("scroll", reportScrolling, { capture: true });
addEventListener("beforeinput", correctTyping);

/** @param {{ html: string }} message */
function onMessage({ html }) {
  updatePage(html);
  // The results of a new search are shown from their top.
  const rows = document.getElementById("rows");
  if (rows && rows.dataset.listing !== shownListing) {
    shownListing = rows.dataset.listing ?? "";
    rows.scrollTop = 0;
  }
}

/** @param {Event} event */
function rememberActionOfField({ target }) {
  if (
    target instanceof HTMLInputElement &&
    target.dataset.change &&
    !actionsBeingTyped.has(target)
  ) {
    actionsBeingTyped.set(target, actionOf(target, "change"));
  }
}

/**
 * Sends a control's action, which it carries under the name of the event that sets it off.
 * @param {Event} event
 */
function sendActionOfControl(event) {
  const control =
    event.target instanceof Element ? event.target.closest(`[data-${event.type}]`) : null;
  if (!(control instanceof HTMLElement)) return;
  // After the first click of a double one, the next item's button lies under the pointer.
  const isSecondClick = event instanceof MouseEvent && event.detail > 1;
  if (isSecondClick && control.matches(".remove")) return;

  const action = actionsBeingTyped.get(control) ?? actionOf(control, event.type);
  actionsBeingTyped.delete(control);
  if ("text" in action && "value" in control) action.text = control.value;
  // A number field hides text that it cannot read, which must not pass for an emptied field.
  if (control instanceof HTMLInputElement && control.validity.badInput)
    action.text = "not a number";
  if (action.do === "save" && wasTypingAtPress) action.do = "save_typed";
  if ("range" in action) action.range = event instanceof MouseEvent && event.shiftKey;
  send(action);
}

/**
 * Tells the server how far the list of objects is scrolled, since it sends only nearby rows.
 * @param {Event} event
 */
function reportScrolling({ target }) {
  if (!(target instanceof HTMLElement) || target.id !== "rows") return;
  const firstRow = Math.floor(target.scrollTop / Number(target.dataset.rowPx));
  send({ do: "scroll", row: Math.max(0, firstRow) });
}

/** @param {InputEvent} event */
function correctTyping(event) {
  const { target, inputType, data } = event;
  if (!(target instanceof HTMLInputElement)) return;
  // A browser's own undo goes on into other fields, which would then differ from the profile.
  if (inputType.startsWith("history") && target.type !== "search") event.preventDefault();
  // A number field would drop a decimal comma, and read 1,5 as 15.
  if (target.type === "number" && data?.includes(",")) {
    event.preventDefault();
    document.execCommand("insertText", false, data.replaceAll(",", "."));
  }
}
