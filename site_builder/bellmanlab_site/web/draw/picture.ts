// A picture that the engine has laid out as a tree of elements. A redraw changes only what differs.

import { type Rich, rich } from "./rich.ts";

export type Tree = [tag: string, attributes: Record<string, string>, ...children: (Tree | Rich[number])[]];
type Part = Tree | Rich[number];

const SVG = "http://www.w3.org/2000/svg";
const drawnFrom = new WeakMap<Node, Part>();

export function svg(tag: string, attributes: Record<string, string | number>, ...children: Node[]): Element {
  const made = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** Make `old` show this tree if it can, so that it keeps the focus and the pointer. Otherwise make a new element. */
export function drawTree(tree: Tree, old?: Node | null, inSvg = false): Element {
  const [tag, attributes, ...children] = tree;
  const before = old && drawnFrom.get(old);
  const kept = Array.isArray(before) && before[0] === tag ? before : undefined;
  const isSvg = inSvg || tag === "svg";
  const made = kept ? old as Element : isSvg ? svg(tag, {}) : document.createElement(tag);
  for (const name in kept?.[1]) if (!(name in attributes)) made.removeAttribute(name);
  for (const name in attributes) if (kept?.[1][name] !== attributes[name]) made.setAttribute(name, attributes[name]);
  const olds = [...made.childNodes];
  children.forEach((child, place) => {
    const drawn = Array.isArray(child) ? drawTree(child, olds[place], isSvg) : drawRun(child, olds[place]);
    if (!olds[place]) made.append(drawn);
    else if (drawn !== olds[place]) olds[place].replaceWith(drawn);
  });
  olds.slice(children.length).forEach((spare) => spare.remove());
  drawnFrom.set(made, tree);
  return made;
}

function drawRun(run: Rich[number], old?: Node): Node {
  if (old && JSON.stringify(drawnFrom.get(old)) === JSON.stringify(run)) return old;
  const made = typeof run === "string" ? new Text(run) : rich([run]).firstChild!;
  drawnFrom.set(made, run);
  return made;
}
