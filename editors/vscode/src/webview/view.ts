// The script of the graph's webview.

import type { FromView, ToView } from '../graph/messages';
import { parseDrawing } from './drawing';
import { Viewport } from './viewport';

const ZOOM_STEP = 1.25;

const editor = acquireVsCodeApi();
const canvas = element('canvas');
const notice = element('notice');
const viewport = new Viewport(canvas);
let subject: number | undefined;

window.addEventListener('message', ({ data }: MessageEvent<ToView>) => {
  editor.setState(data.place);
  // A notice leaves the last graph in place, dimmed.
  canvas.classList.toggle('stale', data.kind === 'notice');
  if (data.kind === 'notice') {
    notice.textContent = data.text;
    return;
  }
  const drawings = data.svgs.flatMap((svg) => parseDrawing(svg) ?? []).filter((each) => each.querySelector('[data-line]'));
  notice.textContent = drawings.length === 0 ? 'There is no function or graph to draw.' : '';
  viewport.show(drawings);
  if (subject !== data.subject) viewport.reset();
  subject = data.subject;
});

// VS Code notices a webview's focus late, and could activate the view again after the jump.
canvas.addEventListener('mousedown', (event) => {
  if (nodeOf(event)) event.preventDefault();
});
canvas.addEventListener('click', jump);
canvas.addEventListener('keydown', (event) => {
  if (event.key === 'Enter') jump(event);
});
canvas.addEventListener(
  'wheel',
  (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    viewport.zoom(ZOOM_STEP ** (-event.deltaY / 100));
  },
  { passive: false },
);
element('zoom-in').addEventListener('click', () => viewport.zoom(ZOOM_STEP));
element('zoom-out').addEventListener('click', () => viewport.zoom(1 / ZOOM_STEP));
element('fit').addEventListener('click', () => viewport.fit());
send({ kind: 'ready' });

function nodeOf({ target }: Event): SVGElement | null {
  return target instanceof Element ? target.closest<SVGElement>('[data-line]') : null;
}

function jump(event: Event): void {
  const node = nodeOf(event);
  if (node) send({ kind: 'jump', line: Number(node.dataset.line) });
}

function send(message: FromView): void {
  editor.postMessage(message);
}

function element(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}
