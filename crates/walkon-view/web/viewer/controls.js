// Mouse, touch, wheel and keys on the canvas.

/**
 * @typedef {object} Gestures
 * @property {(yaw: number, pitch: number) => void} turn
 * @property {(right: number, ahead: number) => void} pan
 * @property {(factor: number) => void} zoom
 * @property {(x: number, y: number) => void} tap
 */

const TURN_PER_PIXEL = 0.006;
const TAP_PIXELS = 6;
/** @type {Record<string, number[] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** @param {HTMLCanvasElement} canvas @param {Gestures} gestures */
export function listen(canvas, gestures) {
  listenToPointers(canvas, gestures);
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener(
    "wheel",
    (event) => {
      // The canvas fills most of the window, so the wheel scrolls the page until the canvas is clicked.
      if (document.activeElement !== canvas && !event.ctrlKey) return;
      event.preventDefault();
      gestures.zoom(Math.exp(event.deltaY * (event.deltaMode ? 0.04 : 0.0015)));
    },
    { passive: false },
  );
  canvas.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = ARROWS[event.key];
    if (arrow && event.shiftKey) gestures.pan(arrow[0] * 0.06, arrow[1] * 0.06);
    else if (arrow) gestures.turn(arrow[0] * 0.1, arrow[1] * 0.06);
    else if (event.key === "+" || event.key === "=") gestures.zoom(0.85);
    else if (event.key === "-") gestures.zoom(1 / 0.85);
    else return;
    event.preventDefault();
  });
}

/** @param {HTMLCanvasElement} canvas @param {Gestures} gestures */
function listenToPointers(canvas, gestures) {
  /** @type {Map<number, PointerEvent>} */
  const pressed = new Map();
  let dragged = 0;
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    dragged = pressed.size ? Infinity : 0;
    pressed.set(event.pointerId, event);
  });
  canvas.addEventListener("pointermove", (event) => {
    const last = pressed.get(event.pointerId);
    if (!last) return;
    pressed.set(event.pointerId, event);
    const [right, down] = [event.clientX - last.clientX, event.clientY - last.clientY];
    dragged += Math.hypot(right, down);
    if (dragged < TAP_PIXELS) return;
    const other = [...pressed.values()].find((pointer) => pointer !== event);
    if (other) {
      const gap = (/** @type {PointerEvent} */ at) =>
        Math.hypot(at.clientX - other.clientX, at.clientY - other.clientY) + 1;
      gestures.zoom(gap(last) / gap(event));
    }
    const pixels = canvas.clientHeight * pressed.size;
    if (other || event.shiftKey || event.buttons > 1) gestures.pan(-right / pixels, down / pixels);
    else gestures.turn(-right * TURN_PER_PIXEL, down * TURN_PER_PIXEL);
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pressed.delete(event.pointerId) && dragged < TAP_PIXELS && event.button === 0)
      gestures.tap(event.offsetX, event.offsetY);
  });
  canvas.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
}
