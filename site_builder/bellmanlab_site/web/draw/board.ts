// Tapping a board's tiles and actions, and moving among them by key.

import { fill } from "../page/dom.ts";
import { canvasBoard } from "./canvas.ts";
import { type OnPick, stepped } from "./grid.ts";
import type { Board } from "./markup.ts";
import type { Surface } from "./surface.ts";

/** The tiles that can be tapped are one stop for Tab, and the actions are another. */
const [TILE, ACT] = ["button.tile", ".act"];

const current = new WeakMap<Element, { board: Board; onPick?: OnPick }>();
const painted = new WeakMap<Element, string>();
const all = (tiles: Element, selector: string) => [...tiles.querySelectorAll<HTMLElement>(selector)];

/** An arrow key moves an agent. Where there is none, it goes to the next action or the one before. */
function nextAct(tiles: Element, from: HTMLElement, event: KeyboardEvent): HTMLElement | undefined {
  if (!event.key.startsWith("Arrow")) return undefined;
  event.preventDefault();
  const acts = all(tiles, ACT);
  if (tiles.matches(".turning")) return acts[acts.indexOf(from) + (/Left|Up/.test(event.key) ? -1 : 1)];
  const move = acts.find(({ dataset }) => `arrow${dataset.way}` === event.key.toLowerCase());
  move?.click();
  return move;
}

function follow(tiles: HTMLElement, onAct?: OnPick): void {
  tiles.addEventListener("click", ({ target }) => {
    const source = (target as Element).closest<HTMLElement>("button");
    if (source?.matches(ACT)) onAct?.(Number(source.dataset.act), source);
    else if (source) current.get(tiles)!.onPick?.(all(tiles, TILE).indexOf(source), source);
  });
  tiles.addEventListener("keydown", (event) => {
    const [from, places] = [event.target as HTMLElement, all(tiles, TILE)];
    if (from.matches(ACT)) nextAct(tiles, from, event)?.focus();
    else places[stepped(current.get(tiles)!.board, places.indexOf(from), event) ?? -1]?.focus();
  });
  tiles.addEventListener("focusin", ({ target }) => {
    const focused = target as HTMLElement;
    for (const stop of all(tiles, `${focused.matches(ACT) ? ACT : TILE}[tabindex="0"]`)) stop.tabIndex = -1;
    focused.tabIndex = 0;
  });
}

/** Make tiles that have just been drawn answer to the reader. */
export function enlivenTiles(tiles: HTMLElement, board: Board, onPick?: OnPick, onAct?: OnPick): void {
  if (!current.has(tiles)) follow(tiles, onAct);
  current.set(tiles, { board, onPick });
  for (const kind of [TILE, ACT]) {
    const first = tiles.querySelector<HTMLElement>(kind);
    if (first && !tiles.querySelector(`${kind}[tabindex="0"]`)) first.tabIndex = 0;
  }
}

export function enlivenBoard(figure: Element, board: Board, surface: Surface): void {
  const { tap } = board;
  const onPick: OnPick | undefined = tap === null ? undefined : (tile, source) => surface.tap(tap! + tile, source);
  const canvas = figure.querySelector(".canvas");
  if (!canvas) return enlivenTiles(figure.querySelector(".tiles")!, board, onPick, surface.tap);
  const data = JSON.stringify(board);
  if (painted.get(canvas) !== data) fill(canvas, ...canvasBoard(board, `board-${tap}`, onPick));
  painted.set(canvas, data);
}
