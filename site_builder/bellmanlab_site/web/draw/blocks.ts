// Show the blocks of a view, and pass on what the reader does to them. `bellmanlab.labs.views` makes their elements.

import { enlivenBoard } from "./board.ts";
import { followButtons, showPlaying } from "./buttons.ts";
import { enliven } from "./handles.ts";
import { type Block, STILL, type Surface } from "./surface.ts";
import { followTables, keepWidths } from "./table.ts";
import { drawChildren, extrasOf } from "./tree.ts";

export type { Block } from "./surface.ts";

/** Listen, once for all redraws, to the blocks that this holder will show. */
export function followInput(holder: HTMLElement, surface: Surface): void {
  const tap = (source: HTMLElement) => surface.tap(Number(source.dataset.tap), source);
  holder.addEventListener("click", ({ target }) => {
    const source = (target as Element).closest<HTMLElement>("[data-tap]");
    if (source) tap(source);
  });
  // A diagram's actions are shapes, which the browser does not press by key as it does a button.
  holder.addEventListener("keydown", (event) => {
    const source = event.target as HTMLElement;
    if (source.matches("g[data-tap]") && ["Enter", " "].includes(event.key)) event.preventDefault(), tap(source);
  });
  followButtons(holder, surface);
  followTables(holder, surface);
}

/** Show these blocks in place of those that the holder has. */
export function drawInto(holder: HTMLElement, blocks: Block[], surface: Surface): void {
  drawChildren(holder, blocks);
  for (const chart of holder.querySelectorAll(".charted")) {
    enliven(chart.querySelector(".plot")!, extrasOf(chart).chart!, surface);
  }
  for (const board of holder.querySelectorAll(".board")) enlivenBoard(board, extrasOf(board).board!, surface);
  showPlaying(holder, surface);
  keepWidths(holder);
}

/** Blocks that take no input, such as evidence and working. */
export function drawStill(blocks: Block[]): HTMLElement[] {
  const holder = document.createElement("div");
  drawInto(holder, blocks, STILL);
  return [...holder.children] as HTMLElement[];
}
