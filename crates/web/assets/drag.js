// Lets the user drag a curve's points in the editor's chart, and add new ones.

import { actionOf } from "./action.js";

/**
 * How positions in the chart's picture map to its values.
 * @typedef {object} Mapping
 * @property {number[]} frame The left, bottom, right and top edges of the plotted area.
 * @property {number[]} x The latencies at the left and right edges.
 * @property {number[]} y The factors at the bottom and top edges.
 */

const PRIMARY_MOUSE_BUTTON = 0;

/**
 * Turns drags and double clicks on the chart into actions.
 * @param {(action: object) => void} send
 */
export function listenToChart(send) {
  /** @type {{ action: object, chart: SVGSVGElement } | undefined} */
  let drag;

  function endDrag() {
    if (drag) send({ do: "release" });
    drag = undefined;
  }

  addEventListener("pointerdown", ({ target, button }) => {
    if (button !== PRIMARY_MOUSE_BUTTON || !(target instanceof SVGCircleElement)) return;
    if (target.dataset.drag && target.ownerSVGElement) {
      drag = { action: actionOf(target, "drag"), chart: target.ownerSVGElement };
    }
  });
  addEventListener("pointermove", (event) => {
    if (drag) send({ ...drag.action, to: pointUnder(event, drag.chart) });
  });
  addEventListener("pointerup", endDrag);
  addEventListener("pointercancel", endDrag);
  addEventListener("dblclick", (event) => {
    const chart = event.target instanceof SVGElement ? event.target.closest("svg") : null;
    if (chart?.dataset.add) send({ ...actionOf(chart, "add"), to: pointUnder(event, chart) });
  });
}

/**
 * Returns the latency and the factor under the pointer, kept within the chart.
 * @param {MouseEvent} event
 * @param {SVGSVGElement} chart
 */
function pointUnder({ clientX, clientY }, chart) {
  /** @type {Mapping} */
  const mapping = JSON.parse(chart.dataset.mapping ?? "");
  const [left, bottom, right, top] = mapping.frame;
  const position = new DOMPoint(clientX, clientY).matrixTransform(chart.getScreenCTM()?.inverse());
  const latencyMs = interpolate(mapping.x, (position.x - left) / (right - left));
  const factor = interpolate(mapping.y, (position.y - bottom) / (top - bottom));
  return [latencyMs, factor];
}

/**
 * @param {number[]} range
 * @param {number} share How far along the range to go. It is clamped to between 0 and 1.
 */
function interpolate([low, high], share) {
  return low + (high - low) * Math.min(Math.max(share, 0), 1);
}
