import { byId } from "./dom.js";

/** These stay as they are from one game to the next. */
const CARRIED = ["delay_ms", "jitter_ms", "hitboxes", "gauges", "ghosts", "watch"];

const form = byId("controls", HTMLFormElement);
const inputs = [...form.querySelectorAll("input")];
let helpBeforeOff = "automatic";

for (const input of inputs) {
  const kept = CARRIED.includes(input.name) ? sessionStorage.getItem(input.name) : null;
  if (kept !== null) Object.assign(input, JSON.parse(kept));
}

/** The panel's values as the host takes them. It also shows each slider's value. */
export function readControls() {
  /** @type {Record<string, number>} */
  const manual = {};
  /** @type {Record<string, unknown>} */
  const controls = { manual };
  for (const select of form.querySelectorAll("select")) controls[select.name] = select.value;
  for (const { name, type, value, checked, parentElement } of inputs) {
    if (name.startsWith("manual.")) manual[name.slice("manual.".length)] = Number(value);
    else if (type === "range") controls[name] = Number(value);
    else if (type === "checkbox") controls[name] = checked;
    else if (checked) controls[name] = value;
    parentElement?.querySelector("output")?.replaceChildren(value);
    if (CARRIED.includes(name)) sessionStorage.setItem(name, JSON.stringify({ value, checked }));
  }
  return controls;
}

export function toggleHelp() {
  const help = form.elements.namedItem("help");
  if (!(help instanceof RadioNodeList)) return;
  const was = help.value;
  help.value = was === "off" ? helpBeforeOff : "off";
  if (was !== "off") helpBeforeOff = was;
  form.dispatchEvent(new Event("input"));
}
