// The script of the page of free play.

import {
  readControls,
  restoreControls,
  saveControls,
  showSliderValues,
  toggleHelp,
} from "./controls.js";
import { byId, updatePage } from "./dom.js";
import { startGameView } from "./game-view.js";
import { InputDelayMeter } from "./input-delay.js";

/** A keyboard user operates a list or a slider with these keys. */
const CONTROL_KEYS = /^(Arrow|Home|End|Page|Enter)/;

const form = byId("controls", HTMLFormElement);
const delayMeter = new InputDelayMeter(byId("pipeline", HTMLElement));
/** Whether the panel was last used with the mouse, rather than reached with Tab. */
let usedPointer = false;

restoreControls();
const { canvas, send } = startGameView({
  /** @param {{ html?: string, run?: number }} message */
  onMessage({ html, run }) {
    if (!html) return;
    const isFromSameRunOfServer = String(run) === form.dataset.run;
    if (isFromSameRunOfServer) {
      updatePage(html);
    } else {
      location.reload();
    }
  },
  onOpen() {
    delayMeter.resetInputs();
    applyControls();
  },
  onInput: () => delayMeter.recordInput(),
  onDraw: (frame, screenHz) => delayMeter.recordPicture(frame, screenHz),
});

form.addEventListener("input", applyControls);
form.addEventListener("pointerdown", () => {
  usedPointer = true;
});
byId("restart", HTMLElement).addEventListener("click", restartRound);
// This runs in the capture phase, so that the game has the focus by the time it hears the key.
addEventListener("keydown", onKeyDown, { capture: true });

function applyControls() {
  const controls = readControls();
  showSliderValues();
  saveControls(controls);
  send({ controls });
}

function restartRound() {
  send("restart");
  canvas.focus();
}

/** @param {KeyboardEvent} event */
function onKeyDown(event) {
  if (event.code === "Tab") usedPointer = false;
  if (event.ctrlKey || event.metaKey || event.altKey) return;

  const isInPanel = event.target instanceof Node && form.contains(event.target);
  if (isInPanel && isForGame(event)) {
    // A list would otherwise jump to the entry that starts with this letter.
    event.preventDefault();
    canvas.focus();
  }
  if (event.repeat) return;
  if (event.code === "KeyB") toggleHelp();
  if (event.code === "KeyR") restartRound();
}

/**
 * Returns true if a key is meant for the game, although a control of the panel has the focus.
 * @param {KeyboardEvent} event
 */
function isForGame({ code, target }) {
  const isLetter = code.startsWith("Key");
  if (isLetter) return true;
  if (code === "Space") {
    const controlNeedsNoSpace = target instanceof Element && target.matches("select, [type=range]");
    return usedPointer || controlNeedsNoSpace;
  }
  return usedPointer && CONTROL_KEYS.test(code);
}
