// Draws the shapes that the host sends for each frame.

/**
 * @typedef {[number, number]} Pair
 * @typedef {{ is: "follower", x: number, y: number, size: Pair, key_speed: number, colour: number }} FollowerShape
 * @typedef {{ is: "rect", at: Pair, size: Pair, radius: number, stroke: number, colour: number }
 *   | { is: "circles", at: Pair[], radius: number, stroke: number, colour: number }
 *   | { is: "path", at: Pair[], stroke: number, colour: number }
 *   | { is: "text", at: Pair, size: number, align: CanvasTextAlign, text: string, colour: number }
 *   | { is: "sky", from: number, to: number, colours: Pair }
 *   | FollowerShape} Shape
 */

/** Shapes are placed on a canvas of this size, whatever its size on the screen is. */
export const WIDTH = 960;
export const HEIGHT = 640;
/** Longer text is squeezed to this width, so that it fits on the game's cards. */
const MAX_TEXT_WIDTH = 630;
const FOLLOWER_CORNER_RADIUS = 6;

/**
 * Returns a colour as CSS writes it.
 * @param {number} rgba The colour as 0xRRGGBBAA.
 */
function cssColour(rgba) {
  return `#${rgba.toString(16).padStart(8, "0")}`;
}

/**
 * Draws a display list over the whole canvas.
 * @param {CanvasRenderingContext2D} context
 * @param {Shape[]} shapes
 * @param {number} followerY The height at which to centre a follower.
 */
export function paint(context, shapes, followerY) {
  context.setTransform(context.canvas.width / WIDTH, 0, 0, context.canvas.height / HEIGHT, 0, 0);
  context.textBaseline = "middle";
  context.lineJoin = "round";
  context.lineCap = "round";
  for (const shape of shapes) {
    context.beginPath();
    if ("colour" in shape) {
      const colour = cssColour(shape.colour);
      context.fillStyle = colour;
      context.strokeStyle = colour;
    }
    addToPath(context, shape, followerY);
    if ("stroke" in shape && shape.stroke > 0) {
      context.lineWidth = shape.stroke;
      context.stroke();
    } else {
      context.fill();
    }
  }
}

/**
 * Adds a shape's outline to the current path. Text has no outline, so it is drawn at once.
 * @param {CanvasRenderingContext2D} context
 * @param {Shape} shape
 * @param {number} followerY
 */
function addToPath(context, shape, followerY) {
  switch (shape.is) {
    case "rect":
      context.roundRect(...shape.at, ...shape.size, shape.radius);
      break;
    case "circles":
      for (const [x, y] of shape.at) {
        context.moveTo(x + shape.radius, y);
        context.arc(x, y, shape.radius, 0, 2 * Math.PI);
      }
      break;
    case "path":
      for (const [x, y] of shape.at) context.lineTo(x, y);
      break;
    case "text":
      context.font = `600 ${shape.size}px system-ui, sans-serif`;
      context.textAlign = shape.align;
      context.fillText(shape.text, ...shape.at, MAX_TEXT_WIDTH);
      break;
    case "sky": {
      const [topColour, bottomColour] = shape.colours;
      const gradient = context.createLinearGradient(0, shape.from, 0, shape.to);
      gradient.addColorStop(0, cssColour(topColour));
      gradient.addColorStop(1, cssColour(bottomColour));
      context.fillStyle = gradient;
      context.rect(0, shape.from, WIDTH, shape.to - shape.from);
      break;
    }
    case "follower": {
      const [width, height] = shape.size;
      context.roundRect(shape.x, followerY - height / 2, width, height, FOLLOWER_CORNER_RADIUS);
      break;
    }
  }
}
