// The script of the blind test's page.

import { byId, updatePage } from "./dom.js";
import { startGameView } from "./game-view.js";

const results = byId("results", HTMLElement);
const stage = byId("stage", HTMLElement);

startGameView({
  /** @param {{ html?: string }} message */
  onMessage({ html }) {
    if (!html) return;
    updatePage(html);
    // The results take the game's place, and the visitor then needs their pointer back.
    stage.hidden = !results.hidden;
    if (stage.hidden && document.pointerLockElement) document.exitPointerLock();
  },
});
