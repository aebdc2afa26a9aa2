// Rebuilds Graphviz's SVG from shapes and text alone, so that no DOT can bring in links or markup.

export const SVG = 'http://www.w3.org/2000/svg';
const ELEMENTS = new Set(['svg', 'g', 'path', 'polygon', 'polyline', 'ellipse', 'text', 'tspan']);
const GEOMETRY = ['viewBox', 'transform', 'd', 'points', 'x', 'y', 'cx', 'cy', 'rx', 'ry'];
const STYLE = ['stroke-width', 'stroke-dasharray', 'text-anchor', 'font-family', 'font-size', 'font-weight', 'font-style'];
const PLAIN_COLOUR = /^#?\w+$/;
const NODE_ID = /^n\d+-line-(\d+)$/;

/** Nodes that stand for a line get `data-line`, counted from 0. */
export function parseDrawing(svg: string): SVGSVGElement | undefined {
  // As HTML, since Graphviz passes on control characters that XML forbids. The parsed page is inert.
  const source = new DOMParser().parseFromString(svg, 'text/html').querySelector('svg');
  const [root] = source ? copy(source) : [];
  return root instanceof SVGSVGElement ? root : undefined;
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
  const line = NODE_ID.exec(source.id)?.[1];
  if (line !== undefined) {
    element.dataset.line = String(Number(line) - 1);
    element.setAttribute('role', 'button');
    element.tabIndex = 0;
  }
  for (const child of [...source.childNodes].flatMap(copy)) element.append(child);
  return [element];
}
