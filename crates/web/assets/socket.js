import { byId } from "./dom.js";

const RETRY_MS = 1000;

/**
 * Keeps this page's socket open, and returns a function that sends on it.
 * @template T
 * @param {(message: T) => void} receive
 * @param {() => void} [opened]
 * @returns {(message: unknown) => void}
 */
export function connect(receive, opened) {
  const lost = byId("lost", HTMLElement);
  /** @type {WebSocket} */
  let socket;
  const open = () => {
    socket = new WebSocket(`${location.origin.replace("http", "ws")}${location.pathname}/socket${location.search}`);
    socket.onmessage = ({ data }) => receive(JSON.parse(data));
    socket.onopen = () => {
      lost.hidden = true;
      opened?.();
    };
    socket.onclose = ({ reason }) => {
      lost.textContent = `Not connected: ${reason || "is lagfair still running?"}`;
      lost.hidden = false;
      setTimeout(open, RETRY_MS);
    };
  };
  open();
  return (message) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  };
}
