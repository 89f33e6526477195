// Runs in the graph view. Names are set as text, never as HTML.
import type { Item, Picture, ViewMessage } from '../protocol';

declare function acquireVsCodeApi(): { postMessage(message: ViewMessage): void };

const extension = acquireVsCodeApi();
const svg = 'http://www.w3.org/2000/svg';

function add<Tag extends keyof HTMLElementTagNameMap>(parent: Element, tag: Tag, className: string, text = ''): HTMLElementTagNameMap[Tag] {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

function drawBox(column: HTMLElement, item: Item, isTarget: boolean): HTMLElement {
  const box = add(column, 'div', isTarget ? 'box target' : 'box');
  const name = add(box, 'button', 'name', item.label);
  name.title = `Open ${item.id}`;
  name.onclick = () => extension.postMessage({ kind: 'open', item });
  if (item.verdict === 'stale') {
    add(box, 'span', 'stale', '●').title = 'It has a stale doc';
  }
  if (!isTarget) {
    const centre = add(box, 'button', 'centre', '◎');
    centre.title = `Show the blast radius of ${item.label}`;
    centre.onclick = () => extension.postMessage({ kind: 'centre', item });
  }
  return box;
}

/** boxes maps each column's ids to their boxes. A target in a cycle stands in two columns. */
function drawArrows(canvas: SVGElement, picture: Picture, boxes: Map<string, HTMLElement>[]): void {
  canvas.replaceChildren();
  const origin = canvas.getBoundingClientRect();
  for (const arrow of picture.arrows) {
    const column = boxes.findIndex((ids, i) => ids.has(arrow.from) && boxes[i + 1]?.has(arrow.to));
    const from = boxes[column]?.get(arrow.from)?.getBoundingClientRect();
    const to = boxes[column + 1]?.get(arrow.to)?.getBoundingClientRect();
    if (!from || !to) {
      continue;
    }
    const [x1, y1] = [from.right - origin.x, from.y + from.height / 2 - origin.y];
    const [x2, y2] = [to.left - origin.x, to.y + to.height / 2 - origin.y];
    const middle = (x1 + x2) / 2;
    const line = canvas.appendChild(document.createElementNS(svg, 'path'));
    line.setAttribute('d', `M${x1},${y1} C${middle},${y1} ${middle},${y2} ${x2 - 6},${y2}`);
    line.classList.toggle('weak', ['type', 'dynamic', 'part_of'].includes(arrow.kind));
    const head = canvas.appendChild(document.createElementNS(svg, 'polygon'));
    head.setAttribute('points', `${x2},${y2} ${x2 - 7},${y2 - 4} ${x2 - 7},${y2 + 4}`);
  }
}

function draw(picture: Picture): void {
  document.body.replaceChildren();
  add(document.body, 'h1', '', picture.target.id);
  add(document.body, 'p', 'summary', picture.summary);
  const graph = add(document.body, 'div', 'graph');
  const canvas = graph.appendChild(document.createElementNS(svg, 'svg'));
  const boxes = picture.columns.map(({ title, boxes: items, more }) => {
    const column = add(graph, 'div', 'column');
    add(column, 'h2', '', title);
    const stack = add(column, 'div', 'stack');
    const ids = new Map(items.map((item) => [item.id, drawBox(stack, item, title === '')]));
    add(stack, 'span', 'more', more > 0 ? `and ${more} more` : '');
    return ids;
  });
  add(document.body, 'p', 'legend', 'An arrow points at what is depended on; a dashed one is for types, dynamic, or a part. ● has a stale doc. Click a name to open it, or ◎ to centre on it.');
  new ResizeObserver(() => drawArrows(canvas, picture, boxes)).observe(graph);
}

window.addEventListener('message', (event: MessageEvent<Picture>) => draw(event.data));
extension.postMessage({ kind: 'ready' });
