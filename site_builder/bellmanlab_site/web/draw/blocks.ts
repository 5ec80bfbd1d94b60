// Draw the blocks of a view. `bellmanlab.labs.views` writes the data for each kind.

import { element } from "../page/dom.ts";
import { drawBoard } from "./board.ts";
import { drawButtons } from "./buttons.ts";
import { drawChart, drawDiagram } from "./chart.ts";
import { drawChecks, drawDigits, drawFacts, drawNote } from "./simple.ts";
import { type Block, STILL, type Surface } from "./surface.ts";
import { drawTable } from "./table.ts";

export type { Block } from "./surface.ts";

/** `old` is what was drawn for the block of this kind in this place, which a drawer may change and return. */
type Drawer = (block: never, surface: Surface, old?: HTMLElement) => HTMLElement;

const shown = new WeakMap<Element, Block>();
/** These are slow to lay out, and depend on their data alone. */
const KEPT_IF_UNCHANGED = ["board", "table"];

/** Make these the children, without moving any that is one already: that would cost it the focus and the pointer. */
function arrange(holder: HTMLElement, children: HTMLElement[]): void {
  for (const old of [...holder.childNodes]) if (!children.includes(old as HTMLElement)) old.remove();
  children.forEach((child, place) => {
    if (holder.children[place] !== child) holder.insertBefore(child, holder.children[place] ?? null);
  });
}

function drawColumns(
  { columns, narrow }: { columns: Block[][]; narrow: boolean },
  surface: Surface,
  old = element("div"),
): HTMLElement {
  const holders = columns.map((_, place) => old.children[place] as HTMLElement ?? element("div"));
  old.className = narrow ? "columns narrow" : "columns";
  arrange(old, holders);
  columns.forEach((blocks, place) => drawInto(holders[place], blocks, surface));
  return old;
}

const DRAWERS: Record<string, Drawer> = {
  board: drawBoard,
  buttons: drawButtons,
  chart: drawChart,
  checks: drawChecks,
  columns: drawColumns as Drawer,
  diagram: drawDiagram,
  digits: drawDigits,
  facts: drawFacts,
  note: drawNote,
  table: drawTable,
};

/** Show these blocks in place of those that the holder has. */
export function drawInto(holder: HTMLElement, blocks: Block[], surface: Surface): void {
  const spare = [...holder.children] as HTMLElement[];
  const drawn = blocks.map((block) => {
    const place = spare.findIndex((each) => shown.get(each)?.kind === block.kind);
    const [old] = place < 0 ? [] : spare.splice(place, 1);
    const mayStay = old && KEPT_IF_UNCHANGED.includes(block.kind);
    if (mayStay && JSON.stringify(shown.get(old)) === JSON.stringify(block)) return old;
    const made = DRAWERS[block.kind](block as never, surface, old);
    if (old?.style.minHeight) made.style.minHeight = old.style.minHeight;
    shown.set(made, block);
    return made;
  });
  arrange(holder, drawn);
}

/** Blocks that take no input, such as evidence and working. */
export function drawStill(blocks: Block[]): HTMLElement[] {
  return blocks.map((block) => DRAWERS[block.kind](block as never, STILL));
}
