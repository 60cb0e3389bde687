// Lets a test see the frames that the host sends to a page.

const FIREFOX_POLL_MS = 10;

/** The colours by which tests find a game's shapes, as 0xRRGGBBAA. */
export const COLOURS = {
  cyan: 0x4fd6ffff,
  coral: 0xff6b6bff,
  amber: 0xffc247ff,
  white: 0xf4f7fbff,
  lime: 0xb6ff3cff,
};

/** Returns the first shape of this kind and colour in the newest frame, if there is one. */
export function findShape(seen, kind, colour) {
  return seen.frame.shapes.find((shape) => shape.is === kind && shape.colour === COLOURS[colour]);
}

/**
 * Returns an object whose `frame` is always the newest that `page` has received.
 * Call it before the page is opened.
 */
export function watchFrames(page) {
  const seen = { frame: { shapes: [] } };
  const keep = (text) => {
    if (text) Object.assign(seen, JSON.parse(text));
  };
  if (page.context().browser().browserType().name() === "chromium") {
    page.on("websocket", (socket) => socket.on("framereceived", ({ payload }) => keep(payload)));
  } else {
    pollFrames(page, keep);
  }
  return seen;
}

/** Keeps asking a page for its newest frame, because Firefox does not report a socket's messages. */
async function pollFrames(page, keep) {
  while (!page.isClosed()) {
    // Asking fails while the page loads.
    keep(await page.evaluate(newestFrame).catch(() => undefined));
    await new Promise((resolve) => setTimeout(resolve, FIREFOX_POLL_MS));
  }
}

/** Runs in a page, and returns the newest frame that the page has parsed since the first call. */
function newestFrame() {
  if (!window.seenFrames) {
    const parse = JSON.parse;
    window.seenFrames = {};
    JSON.parse = (text) => {
      const message = parse(text);
      if (message?.frame?.shapes) window.seenFrames.newest = text;
      return message;
    };
  }
  return window.seenFrames.newest;
}

/** Makes the page's socket lose every outgoing message that contains `text`. */
export function dropMessages(page, text) {
  return page.evaluate((dropped) => {
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (message) {
      if (!message.includes(dropped)) send.call(this, message);
    };
  }, text);
}
