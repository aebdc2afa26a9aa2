// Arranges drawings on one sheet, and scales that inside a scrolling element.

import { SVG } from './drawing';
import { pack } from './packing';

const SMALLEST_READABLE_SCALE = 1;

export class Viewport {
  private drawing: SVGSVGElement | undefined;
  private parts: SVGSVGElement[] = [];

  constructor(
    private readonly canvas: HTMLElement,
    /** Until the user zooms, the drawing follows the view's width. */
    private chosenScale: number | undefined,
    private readonly onZoom: (scale: number | undefined) => void,
  ) {
    new ResizeObserver(() => {
      this.arrange();
      this.resize();
    }).observe(canvas);
  }

  /** Keeps the zoom and the scroll position. */
  show(parts: SVGSVGElement[]): void {
    const { scrollLeft, scrollTop } = this.canvas;
    this.parts = parts;
    this.drawing = parts.length > 0 ? document.createElementNS(SVG, 'svg') : undefined;
    for (const part of parts) this.drawing?.append(part);
    this.arrange();
    this.resize();
    this.canvas.replaceChildren(...(this.drawing ? [this.drawing] : []));
    this.canvas.scrollTo(scrollLeft, scrollTop);
  }

  dropZoom(): void {
    this.choose(undefined);
  }

  scrollToStart(): void {
    this.canvas.scrollTo(0, 0);
    const first = this.canvas.querySelector('[data-line]');
    if (first) this.reveal(first);
  }

  /** `scrollIntoView` would also scroll the editor's frames around the page. */
  reveal(node: Element): void {
    const { left, top, width, height } = node.getBoundingClientRect();
    const view = this.canvas.getBoundingClientRect();
    this.canvas.scrollBy(
      shiftToShow(left - view.left, width, this.canvas.clientWidth),
      shiftToShow(top - view.top, height, this.canvas.clientHeight),
    );
  }

  /** Zooms about the middle of the view. */
  zoom(factor: number): void {
    if (!this.drawing) return;
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.canvas;
    const before = this.scale(this.drawing);
    this.choose(Math.min(Math.max(before * factor, 0.01), 8));
    const growth = this.scale(this.drawing) / before;
    this.canvas.scrollTo(
      (scrollLeft + clientWidth / 2) * growth - clientWidth / 2,
      (scrollTop + clientHeight / 2) * growth - clientHeight / 2,
    );
  }

  fit(): void {
    if (!this.drawing) return;
    const { width, height } = this.drawing.viewBox.baseVal;
    this.choose(Math.min(this.canvas.clientWidth / width, this.canvas.clientHeight / height));
  }

  private choose(scale: number | undefined): void {
    this.chosenScale = scale;
    this.onZoom(scale);
    this.resize();
  }

  private arrange(): void {
    // The outer size, which scroll bars do not change. A hidden view has none.
    const view = { width: this.canvas.offsetWidth || 1, height: this.canvas.offsetHeight || 1 };
    const sizes = this.parts.map(({ viewBox: { baseVal } }) => ({ width: baseVal.width, height: baseVal.height }));
    const { width, height, boxes } = pack(sizes, view);
    this.drawing?.setAttribute('viewBox', `0 0 ${width} ${height}`);
    for (const [index, box] of boxes.entries()) {
      for (const [name, value] of Object.entries(box)) this.parts[index]?.setAttribute(name, String(value));
    }
  }

  private scale(drawing: SVGSVGElement): number {
    const fitting = this.canvas.clientWidth / drawing.viewBox.baseVal.width;
    return this.chosenScale ?? Math.min(Math.max(fitting, SMALLEST_READABLE_SCALE), 1.2);
  }

  private resize(): void {
    if (!this.drawing) return;
    const { width, height } = this.drawing.viewBox.baseVal;
    const scale = this.scale(this.drawing);
    this.drawing.setAttribute('width', String(Math.floor(width * scale)));
    this.drawing.setAttribute('height', String(Math.floor(height * scale)));
  }
}

/** Along one axis: none for what is wholly in view, and else to the middle, or to its start if it is too long. */
function shiftToShow(start: number, length: number, room: number): number {
  if (start >= 0 && start + length <= room) return 0;
  return start - Math.max((room - length) / 2, 0);
}
