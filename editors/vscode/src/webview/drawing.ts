// Rebuilds Graphviz's SVG from shapes and text alone, so that no DOT can bring in links or markup.

export const SVG = 'http://www.w3.org/2000/svg';
const ELEMENTS = new Set(['svg', 'g', 'path', 'polygon', 'polyline', 'ellipse', 'text', 'tspan']);
const GEOMETRY = ['viewBox', 'transform', 'd', 'points', 'x', 'y', 'cx', 'cy', 'rx', 'ry'];
const STYLE = ['fill-opacity', 'stroke-width', 'stroke-dasharray', 'text-anchor', 'font-family', 'font-size', 'font-weight', 'font-style'];
const PLAIN_COLOUR = /^#?\w+$/;
const NODE_ID = /^n\d+-line-(\d+)$/;
const STUB_ID = /^n\d+-to-([\d-]+)$/;
const DRAWING_ID = /^cluster_\d+-lines-(\d+)-(\d+)$/;

/** Lines count from 0. */
export interface Drawing {
  /** A node has `data-line`, and each line of a stub `data-target`. */
  svg: SVGSVGElement;
  firstLine: number;
  lastLine: number;
}

export function parseDrawing(text: string): Drawing | undefined {
  // As HTML, since Graphviz passes on control characters that XML forbids. The parsed page is inert.
  const source = new DOMParser().parseFromString(text, 'text/html').querySelector('svg');
  const [svg] = source ? copy(source) : [];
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

function copy(source: Node): Node[] {
  if (source instanceof Text) return [document.createTextNode(source.data)];
  if (!(source instanceof Element)) return [];
  const name = source.localName;
  // Graphviz wraps a node that has a link or a tooltip in `a`.
  if (name === 'a') return [...source.childNodes].flatMap(copy);
  if (!ELEMENTS.has(name)) return [];

  const element = document.createElementNS(SVG, name);
  for (const { name: attribute, value } of source.attributes) {
    const isColour = (attribute === 'fill' || attribute === 'stroke') && PLAIN_COLOUR.test(value);
    if (isColour || GEOMETRY.includes(attribute) || STYLE.includes(attribute)) element.setAttribute(attribute, value);
  }
  for (const child of [...source.childNodes].flatMap(copy)) element.append(child);
  const line = NODE_ID.exec(source.id)?.[1];
  if (line !== undefined) makeButton(element, 'line', line);
  const targets = STUB_ID.exec(source.id)?.[1]?.split('-');
  if (targets) element.querySelectorAll('text').forEach((text, index) => makeButton(text, 'target', targets[index]));
  return [element];
}

function makeButton(element: SVGElement, key: 'line' | 'target', lineFromOne: string | undefined): void {
  if (lineFromOne === undefined) return;
  element.dataset[key] = String(Number(lineFromOne) - 1);
  element.setAttribute('role', 'button');
  element.tabIndex = 0;
}
