// The page's WebSocket, and the banner that says when it is not working.

import { byId } from "./dom.js";

const RETRY_MS = 1000;
/** The host sends something at least twice a second, so a longer silence means a hung connection. */
const MAX_SILENCE_MS = 2000;
const STALLED =
  "The connection has stalled, so this page is out of date. Waiting for lagfair to answer.";

/**
 * Keeps this page's socket open, and returns a function that sends a message as JSON.
 * A message that is sent while the socket is closed is dropped.
 * @template T
 * @param {(message: T) => void} onMessage
 * @param {() => void} [onOpen] Called again after each reconnection.
 * @returns {(message: unknown) => void}
 */
export function connect(onMessage, onOpen) {
  const banner = byId("lost", HTMLElement);
  /** @type {WebSocket} */
  let socket;
  /** @type {number | undefined} */
  let silenceTimer;

  /** @param {string} text */
  const showBanner = (text) => {
    banner.textContent = text;
    banner.hidden = false;
  };
  const restartSilenceTimer = () => {
    banner.hidden = true;
    clearTimeout(silenceTimer);
    silenceTimer = setTimeout(() => showBanner(STALLED), MAX_SILENCE_MS);
  };
  const open = () => {
    // The query has the token, if the server needs one.
    const origin = location.origin.replace("http", "ws");
    socket = new WebSocket(`${origin}${location.pathname}/socket${location.search}`);
    socket.onmessage = ({ data }) => {
      restartSilenceTimer();
      onMessage(JSON.parse(data));
    };
    socket.onopen = () => {
      restartSilenceTimer();
      onOpen?.();
    };
    socket.onclose = ({ reason }) => {
      clearTimeout(silenceTimer);
      showBanner(`Not connected: ${reason || "is lagfair still running?"}`);
      setTimeout(open, RETRY_MS);
    };
  };
  restartSilenceTimer();
  open();
  return (message) => {
    if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
  };
}
