// Rebuilds Graphviz's SVG from shapes and text alone, so that no DOT can bring in links or markup.

export const SVG = 'http://www.w3.org/2000/svg';
const ELEMENTS = new Set(['svg', 'g', 'path', 'polygon', 'polyline', 'ellipse', 'text']);
const GEOMETRY = ['viewBox', 'transform', 'd', 'points', 'x', 'y', 'cx', 'cy', 'rx', 'ry'];
const STYLE = ['fill-opacity', 'stroke-width', 'stroke-dasharray', 'text-anchor', 'font-size', 'font-weight', 'font-style'];
const ATTRIBUTES = new Set([...GEOMETRY, ...STYLE]);
const PLAIN_COLOUR = /^#?\w+$/;
const NODE_ID = /^n\d+-line-(\d+)$/;
const STUB_ID = /^n\d+-to-([\d-]+)$/;
const FRAME_ID = /^cluster_\d+$/;
const DRAWING_ID = /^cluster_\d+-lines-(\d+)-(\d+)$/;

/** Lines count from 0. */
export interface Drawing {
  /** A node has `data-line`, and each line of a stub `data-target`. */
  svg: SVGSVGElement;
  firstLine: number;
  lastLine: number;
}

/** Takes a node, and what completes it once it comes into view. */
export type Defer = (node: Element, complete: () => void) => void;

/** With `defer`, each node gets only its first line of text at once. */
export function parseDrawing(text: string, defer?: Defer): Drawing | undefined {
  // As HTML, since Graphviz passes on control characters that XML forbids. The parsed page is inert.
  const source = new DOMParser().parseFromString(text, 'text/html').querySelector('svg');
  const svg = source && copy(source, defer);
  if (!(svg instanceof SVGSVGElement) || !svg.querySelector('[data-line]')) return undefined;
  const [, first = 1, last = Infinity] = DRAWING_ID.exec(source?.querySelector('[id*="-lines-"]')?.id ?? '') ?? [];
  return { svg, firstLine: Number(first) - 1, lastLine: Number(last) - 1 };
}

/** In the innermost drawing that holds the line, the last node to start by then. */
export function nodeAtLine(drawings: readonly Drawing[], line: number): SVGElement | undefined {
  const drawing = drawings.filter(({ firstLine, lastLine }) => firstLine <= line && line <= lastLine).at(-1);
  if (!drawing) return undefined;
  const nodes = [...drawing.svg.querySelectorAll<SVGElement>('[data-line]')]
    .filter((node) => Number(node.dataset.line) >= drawing.firstLine)
    .sort((a, b) => Number(a.dataset.line) - Number(b.dataset.line));
  return nodes.filter((node) => Number(node.dataset.line) <= line).at(-1) ?? nodes[0];
}

/** The titles of the loops and ops whose frames hold the node, innermost first. */
export function framesAround(node: SVGElement): string[] {
  const { left, right, top, bottom } = node.getBoundingClientRect();
  const frames = [...(node.ownerSVGElement?.querySelectorAll('[data-frame]') ?? [])].filter((frame) => {
    const box = frame.getBoundingClientRect();
    return box.left < left && right < box.right && box.top < top && bottom < box.bottom;
  });
  return frames.map((frame) => [...frame.querySelectorAll('text')].map((text) => text.textContent.trim()).join(' ')).reverse();
}

/** A big drawing has 50,000 elements, so this makes no object that it can do without. */
function copyFrom(first: Element | null, parent: Element, defer?: Defer): void {
  for (let child = first; child; child = child.nextElementSibling) {
    // Graphviz wraps a node that has a link or a tooltip in `a`.
    if (child.localName === 'a') copyFrom(child.firstElementChild, parent, defer);
    else if (ELEMENTS.has(child.localName)) parent.append(copy(child, defer));
    if (defer && child.localName === 'text' && parent.hasAttribute('data-line')) {
      const rest = child.nextElementSibling;
      defer(parent, () => copyFrom(rest, parent));
      return;
    }
  }
}

function copy(source: Element, defer?: Defer): SVGElement {
  const element = document.createElementNS(SVG, source.localName);
  for (const attribute of source.getAttributeNames()) {
    const value = source.getAttribute(attribute) ?? '';
    const isColour = (attribute === 'fill' || attribute === 'stroke') && PLAIN_COLOUR.test(value);
    if (isColour || ATTRIBUTES.has(attribute)) element.setAttribute(attribute, value);
  }
  if (source.localName === 'text') {
    element.textContent = source.textContent;
    return element;
  }
  const { id } = source;
  if (FRAME_ID.test(id)) element.dataset.frame = '';
  const line = NODE_ID.exec(id)?.[1];
  if (line !== undefined) makeButton(element, 'line', line);
  copyFrom(source.firstElementChild, element, defer);
  const targets = STUB_ID.exec(id)?.[1]?.split('-');
  if (targets) element.querySelectorAll('text').forEach((text, index) => makeButton(text, 'target', targets[index]));
  return element;
}

function makeButton(element: SVGElement, key: 'line' | 'target', lineFromOne: string | undefined): void {
  if (lineFromOne === undefined) return;
  element.dataset[key] = String(Number(lineFromOne) - 1);
  element.setAttribute('role', 'button');
  element.tabIndex = 0;
}
