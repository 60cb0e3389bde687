// The editor's keyboard shortcuts.

import { isInUse } from "./dom.js";

/** @typedef {(action: object) => void} Send */

/**
 * Listens for Ctrl+S (save), Ctrl+Z (undo), Ctrl+Y and Ctrl+Shift+Z (redo), and B (help on or off).
 * @param {Send} send
 */
export function listenToShortcuts(send) {
  addEventListener("keydown", (event) => {
    if (runShortcut(event, send)) event.preventDefault();
  });
}

/**
 * Does what a key stands for, and returns whether it was a shortcut.
 * @param {KeyboardEvent} event
 * @param {Send} send
 */
function runShortcut(event, send) {
  // The events of a browser's autofill have no key.
  const key = event.key?.toLowerCase();
  const focused = event.target instanceof HTMLElement ? event.target : document.body;

  if (!event.ctrlKey && !event.metaKey) {
    // B is a shortcut in a list too, where it would otherwise pick "bezier" or "blend".
    if (key !== "b" || focused.matches("[type=text], [type=search]")) return false;
    if (!event.repeat) send({ do: "toggle_help" });
    return true;
  }
  if (key === "s") {
    save(focused, send);
    return true;
  }
  // The search field is no part of the profile, so it keeps the browser's own undo.
  if ((key === "z" || key === "y") && !focused.matches("[type=search]")) {
    if (key === "y" || event.shiftKey) {
      send({ do: "redo" });
    } else if (!undoTyping(focused)) {
      send({ do: "undo" });
    }
    return true;
  }
  return false;
}

/**
 * Saves the profile, including whatever is being typed.
 * @param {HTMLElement} focused
 * @param {Send} send
 */
function save(focused, send) {
  const action = isInUse(focused) ? "save_typed" : "save";
  if (focused.matches("select, [type=text], [type=search], [type=number]")) endTyping(focused);
  send({ do: action });
}

/**
 * Takes back what is being typed in a field, if anything is, and returns whether it did.
 * @param {HTMLElement} field
 */
function undoTyping(field) {
  const isTextField =
    field instanceof HTMLInputElement && field.matches("[type=text], [type=number]");
  if (!isTextField || !isInUse(field)) return false;
  field.value = field.defaultValue;
  endTyping(field);
  return true;
}

/**
 * Makes a field report its change, which it does when it loses the focus.
 * @param {HTMLElement} field
 */
function endTyping(field) {
  field.blur();
  field.focus();
}
