// Turns DOT into SVG on a thread of its own, since a large graph can take Graphviz seconds.

import { once } from 'node:events';
import { Worker } from 'node:worker_threads';

export class Layout {
  private idle: Worker | undefined;

  constructor(private readonly workerFile: string) {}

  /** Aborting ends the thread, which is the only way to interrupt Graphviz. */
  async toSvg(dot: string, signal: AbortSignal): Promise<string> {
    signal.throwIfAborted();
    if (dot.trim() === '') return '';
    const worker = this.idle ?? new Worker(this.workerFile);
    this.idle = undefined;
    try {
      worker.postMessage(dot);
      const [svg] = (await once(worker, 'message', { signal })) as [string];
      this.dispose();
      this.idle = worker;
      return svg;
    } catch (error) {
      // An error with no listener would be thrown in the extension host.
      void worker.on('error', () => undefined).terminate();
      throw error;
    }
  }

  dispose(): void {
    void this.idle?.terminate();
    this.idle = undefined;
  }
}
