// Turn the engine's trees of elements into DOM. A redraw changes only what differs, so that an element keeps the
// focus, the pointer and its scroll position, and so that the browser has little to lay out again.

import { EXTRAS, type Extras, type Part, type Tree } from "./markup.ts";
import { rich } from "./rich.ts";

const SVG = "http://www.w3.org/2000/svg";
const drawnFrom = new WeakMap<Node, { part: Part; sort: string }>();

/** A node is used again only for a part of the same sort: for an element, the same key, or the same first class. */
function sortOf(part: Part): string {
  if (typeof part === "string") return "";
  if (!Array.isArray(part)) return `$${part.display} ${part.tex}`;
  const [tag, { "data-key": key, class: classes = "" }] = part;
  return key ? `${tag}#${key}` : `${tag}.${(classes as string).split(" ", 1)[0]}`;
}

function drawElement(tree: Tree, inSvg: boolean, old?: Element, before?: Tree): Element {
  const [tag, attributes, ...children] = tree;
  const isSvg = inSvg || tag === "svg";
  const made = old ?? (isSvg ? document.createElementNS(SVG, tag) : document.createElement(tag));
  for (const name in before?.[1]) if (!(name in attributes)) made.removeAttribute(name);
  for (const name in attributes) {
    if (name !== EXTRAS && before?.[1][name] !== attributes[name]) made.setAttribute(name, attributes[name] as string);
  }
  // An element that the engine leaves empty is the page's to fill, as with a canvas.
  if (children.length || (before && before.length > 2)) drawChildren(made, children, isSvg);
  return made;
}

function drawPart(part: Part, inSvg: boolean, old?: Node): Node {
  const before = old && drawnFrom.get(old)!.part;
  if (Array.isArray(part)) return drawElement(part, inSvg, old as Element, before as Tree);
  if (typeof part !== "string") return old ?? rich([part]).firstChild!;
  if (old && before !== part) (old as Text).data = part;
  return old ?? new Text(part);
}

/** Make these parts the children of the holder. */
export function drawChildren(holder: Node, parts: Part[], inSvg = false): void {
  const spare: ChildNode[] = [];
  for (let child = holder.firstChild; child; child = child.nextSibling) spare.push(child);
  const drawn = parts.map((part) => {
    const sort = sortOf(part);
    const place = spare.findIndex((each) => drawnFrom.get(each)?.sort === sort);
    const made = drawPart(part, inSvg, place < 0 ? undefined : spare.splice(place, 1)[0]);
    drawnFrom.set(made, { part, sort });
    return made;
  });
  for (const each of spare) each.remove();
  let next = holder.firstChild;
  for (const each of drawn) {
    // Moving an element would cost it the focus and the pointer, so the others move round that one.
    if (each === next || (each.parentNode && each.contains(document.activeElement))) next = each.nextSibling;
    else holder.insertBefore(each, next);
  }
}

export function drawTree(tree: Tree): HTMLElement {
  return drawElement(tree, false) as HTMLElement;
}

export function extrasOf(element: Element): Extras {
  return (drawnFrom.get(element)?.part as Tree)[1][EXTRAS] as Extras;
}
