// Scales a drawing inside a scrolling element.

const SMALLEST_READABLE_SCALE = 0.6;

export class Viewport {
  private drawing: SVGSVGElement | undefined;
  /** Unset until the user zooms; the drawing then follows the view's width. */
  private chosenScale: number | undefined;

  constructor(private readonly canvas: HTMLElement) {
    new ResizeObserver(() => this.resize()).observe(canvas);
  }

  /** Keeps the zoom and the scroll position. */
  show(drawing: SVGSVGElement | undefined): void {
    const { scrollLeft, scrollTop } = this.canvas;
    this.drawing = drawing;
    this.resize();
    this.canvas.replaceChildren(...(drawing ? [drawing] : []));
    this.canvas.scrollTo(scrollLeft, scrollTop);
  }

  /** Drops the user's zoom and scrolls to the first node. */
  reset(): void {
    this.chosenScale = undefined;
    this.resize();
    this.canvas.scrollTo(0, 0);
    this.canvas.querySelector('[data-line]')?.scrollIntoView({ block: 'nearest', inline: 'center' });
  }

  /** Zooms about the middle of the view. */
  zoom(factor: number): void {
    if (!this.drawing) return;
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.canvas;
    const before = this.scale(this.drawing);
    this.chosenScale = Math.min(Math.max(before * factor, 0.01), 8);
    this.resize();
    const growth = this.chosenScale / before;
    this.canvas.scrollTo(
      (scrollLeft + clientWidth / 2) * growth - clientWidth / 2,
      (scrollTop + clientHeight / 2) * growth - clientHeight / 2,
    );
  }

  fit(): void {
    if (!this.drawing) return;
    const { width, height } = this.drawing.viewBox.baseVal;
    this.chosenScale = Math.min(this.canvas.clientWidth / width, this.canvas.clientHeight / height);
    this.resize();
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
