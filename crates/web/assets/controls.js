// The panel beside the game on the play page.

import { byId } from "./dom.js";

/** These keep their values from game to game. Profiles and manual values belong to one game. */
const SHARED_CONTROLS = [
  "delay_ms",
  "jitter_ms",
  "trace",
  "help",
  "hitboxes",
  "gauges",
  "ghosts",
  "watch",
];
/** The name of a slider for manual help is this prefix, and then the name of its attribute. */
const MANUAL_PREFIX = "manual.";

const form = byId("controls", HTMLFormElement);
/** Choices from an earlier run of the server must not overrule this run's options. */
const storageKey = `controls-${form.dataset.run}`;
/** The kind of help to go back to when help is switched on again. */
let helpBeforeOff = "automatic";

/** Sets the shared controls as the player left them in the last game. */
export function restoreControls() {
  /** @type {Record<string, unknown>} */
  const saved = JSON.parse(sessionStorage.getItem(storageKey) ?? "{}");
  for (const name of SHARED_CONTROLS) {
    const control = form.elements.namedItem(name);
    if (!control || !(name in saved)) continue;
    if (control instanceof HTMLInputElement && control.type === "checkbox") {
      control.checked = Boolean(saved[name]);
    } else if ("value" in control) {
      control.value = String(saved[name]);
    }
  }
}

/**
 * Remembers the panel's values for the next game.
 * @param {Record<string, unknown>} controls What {@link readControls} returned.
 */
export function saveControls(controls) {
  sessionStorage.setItem(storageKey, JSON.stringify(controls));
}

/** Returns the panel's values in the form that the host takes. */
export function readControls() {
  /** @type {Record<string, number>} */
  const manual = {};
  /** @type {Record<string, unknown>} */
  const controls = { manual };
  for (const select of form.querySelectorAll("select")) {
    controls[select.name] = select.value;
  }
  for (const { name, type, value, checked } of form.querySelectorAll("input")) {
    if (name.startsWith(MANUAL_PREFIX)) {
      manual[name.slice(MANUAL_PREFIX.length)] = Number(value);
    } else if (type === "range") {
      controls[name] = Number(value);
    } else if (type === "checkbox") {
      controls[name] = checked;
    } else if (type === "radio" && checked) {
      controls[name] = value;
    }
  }
  return controls;
}

/** Writes each slider's value beside it. */
export function showSliderValues() {
  for (const slider of form.querySelectorAll("input")) {
    const output = slider.parentElement?.querySelector("output");
    if (!output) continue;
    const shownValue = Number(slider.value) * Number(output.dataset.times);
    output.textContent = shownValue.toFixed(Number(output.dataset.digits));
  }
}

/** Switches help off, or back to the kind that it was before. */
export function toggleHelp() {
  const help = form.elements.namedItem("help");
  if (!(help instanceof RadioNodeList)) return;
  if (help.value === "off") {
    help.value = helpBeforeOff;
  } else {
    helpBeforeOff = help.value;
    help.value = "off";
  }
  form.dispatchEvent(new Event("input"));
}
