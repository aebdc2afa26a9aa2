// Scrolls an element as the mouse drags its content.

/** In pixels. A shorter move is part of a click. */
const SHORTEST_DRAG = 4;

export function panByDragging(canvas: HTMLElement): void {
  let start: { x: number; y: number; left: number; top: number } | undefined;

  canvas.addEventListener('pointerdown', ({ clientX: x, clientY: y, pointerType }) => {
    const { left, top } = canvas.getBoundingClientRect();
    const isOnScrollBar = x - left >= canvas.clientWidth || y - top >= canvas.clientHeight;
    // A finger scrolls already.
    start = isOnScrollBar || pointerType === 'touch' ? undefined : { x, y, left: canvas.scrollLeft, top: canvas.scrollTop };
  });
  canvas.addEventListener('pointermove', ({ clientX, clientY, buttons, pointerId }) => {
    if (buttons !== 1) start = undefined;
    if (!start) return;
    const [right, down] = [clientX - start.x, clientY - start.y];
    // The capture also keeps the click that ends the drag from the node under the mouse.
    if (Math.hypot(right, down) >= SHORTEST_DRAG) canvas.setPointerCapture(pointerId);
    if (canvas.hasPointerCapture(pointerId)) canvas.scrollTo(start.left - right, start.top - down);
  });
}
