// The page on which a participant plays a round of a study.

import { byId } from "./dom.js";
import { startGameView } from "./game-view.js";

/**
 * @typedef {object} Status
 * @property {number} round The number of the round that the host is running, or 0 if it runs none.
 * @property {boolean} may_choose Whether the participant may still change the round's offers.
 * @property {string} problem A message for the participant. It is empty while all is well.
 */

export function playRound() {
  const offers = byId("offers", HTMLFormElement);
  const sliders = byId("controls", HTMLFieldSetElement);
  const problem = byId("problem", HTMLElement);
  let isLeaving = false;

  const { canvas, send } = startGameView({
    /** @param {{ status?: Status }} message */
    onMessage({ status }) {
      if (status && !isLeaving) showStatus(status);
    },
    onOpen() {
      sendFocus();
      sendChoices();
    },
  });
  offers.addEventListener("input", sendChoices);
  offers.addEventListener("pointerup", () => canvas.focus());
  addEventListener("blur", sendFocus);
  addEventListener("focus", sendFocus);
  document.addEventListener("visibilitychange", sendFocus);

  /** @param {Status} status */
  function showStatus(status) {
    // A disabled control that has the focus would swallow every key.
    if (!status.may_choose && sliders.contains(document.activeElement)) canvas.focus();
    sliders.disabled = !status.may_choose;
    problem.textContent = status.problem;
    // Once this round is over, the same address shows the participant's next step.
    isLeaving = String(status.round) !== offers.dataset.round;
    if (isLeaving) location.reload();
  }

  function sendFocus() {
    send({ focus: document.hasFocus() && !document.hidden });
  }

  function sendChoices() {
    /** @type {Record<string, number>} */
    const choices = {};
    for (const slider of sliders.querySelectorAll("input"))
      choices[slider.name] = Number(slider.value);
    send({ choose: choices });
  }
}
