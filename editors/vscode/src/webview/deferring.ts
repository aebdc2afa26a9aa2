// Puts off work on elements until they come near the view. Text is most of what a drawing costs.

export class Deferred {
  private readonly work = new Map<Element, () => void>();
  private readonly observer: IntersectionObserver;

  constructor(canvas: HTMLElement) {
    this.observer = new IntersectionObserver((entries) => this.complete(entries), { root: canvas, rootMargin: '100%' });
  }

  readonly add = (element: Element, work: () => void): void => {
    this.work.set(element, work);
    this.observer.observe(element);
  };

  clear(): void {
    this.work.clear();
    this.observer.disconnect();
  }

  private complete(entries: IntersectionObserverEntry[]): void {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      this.work.get(target)?.();
      this.work.delete(target);
      this.observer.unobserve(target);
    }
  }
}
