// The script of the graph's webview.

import type { Content, FromView, Place, ToView } from '../graph/messages';
import { Deferred } from './deferring';
import { type Drawing, framesAround, nodeAtLine, parseDrawing } from './drawing';
import { panByDragging } from './panning';
import { Viewport } from './viewport';

const ZOOM_STEP = 1.25;
/** In characters of SVG. Less is drawn whole, so that its text does not blink at each edit. */
const BIG_PICTURE = 250_000;

const editor = acquireVsCodeApi<Partial<Place> & { zoom?: number }>();
const canvas = element('canvas');
const notice = element('notice');
const frames = element('frames');
const viewport = new Viewport(canvas, editor.getState()?.zoom, (zoom) => editor.setState({ ...editor.getState(), zoom }));
const deferred = new Deferred(canvas);
let subject: number | undefined;
let drawings: Drawing[] = [];
let marked: SVGElement | undefined;

window.addEventListener('message', ({ data }: MessageEvent<ToView>) => {
  if (data.kind === 'cursor') {
    mark(nodeAtLine(drawings, data.line));
    return;
  }
  editor.setState({ ...data.place, zoom: editor.getState()?.zoom });
  show(data);
});
window.addEventListener('focus', () => marked?.focus({ preventScroll: true }));
window.addEventListener('keydown', ({ key, ctrlKey, metaKey }) => {
  if (ctrlKey || metaKey) return;
  if (key === '+' || key === '=') viewport.zoom(ZOOM_STEP);
  if (key === '-') viewport.zoom(1 / ZOOM_STEP);
});

panByDragging(canvas);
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

function show(content: Content): void {
  mark(undefined);
  // A notice leaves the last graph in place, dimmed.
  canvas.classList.toggle('stale', content.kind === 'notice');
  if (content.kind === 'notice') {
    notice.textContent = content.text;
    return;
  }
  deferred.clear();
  const isBig = content.svgs.reduce((sum, svg) => sum + svg.length, 0) > BIG_PICTURE;
  drawings = content.svgs.flatMap((svg) => parseDrawing(svg, isBig ? deferred.add : undefined) ?? []);
  notice.textContent = drawings.length === 0 ? 'There is no function or graph to draw.' : '';
  viewport.show(drawings.map(({ svg }) => svg));
  if (subject !== content.subject) {
    // The first graph after a reload is the one that the zoom was chosen for.
    if (subject !== undefined) viewport.dropZoom();
    viewport.scrollToStart();
  }
  subject = content.subject;
}

function mark(node: SVGElement | undefined): void {
  if (node === marked) return;
  marked?.removeAttribute('aria-current');
  marked = node;
  frames.textContent = frames.title = node ? framesAround(node).join(' · ') : '';
  if (!node) return;
  node.setAttribute('aria-current', 'true');
  viewport.reveal(node);
}

/** The lines of a stale picture may be another file's, so it has no nodes to choose. */
function nodeOf({ target }: Event): SVGElement | null {
  if (!(target instanceof Element) || canvas.classList.contains('stale')) return null;
  return target.closest<SVGElement>('[data-line], [data-target]');
}

function jump(event: Event): void {
  const node = nodeOf(event);
  if (node && subject !== undefined) send({ kind: 'jump', line: Number(node.dataset.line ?? node.dataset.target), subject });
}

function send(message: FromView): void {
  editor.postMessage(message);
}

function element(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}
