// Moving about on a board, whether it is made of tiles or painted on a canvas.

import type { Board } from "./markup.ts";

export type OnPick = (tile: number, source: HTMLElement) => void;

const MOVES = [["up", 0, -1], ["down", 0, 1], ["left", -1, 0], ["right", 1, 0]] as const;

export const movesOf = (bits = 0) => MOVES.filter((_, bit) => bits >> bit & 1);

/** The tile to which an arrow key leads, or undefined for another key. */
export function stepped({ rows }: Board, tile: number, event: KeyboardEvent): number | undefined {
  const move = MOVES.find(([name]) => event.key.toLowerCase() === `arrow${name}`);
  if (!move) return undefined;
  event.preventDefault();
  const [width, reach] = [rows[0].length, event.shiftKey ? 10 : 1];
  const within = (place: number, count: number) => Math.min(Math.max(place, 0), count - 1);
  return within(Math.floor(tile / width) + reach * move[2], rows.length) * width +
    within(tile % width + reach * move[1], width);
}

/** The tile under a pointer, where `picture` is the canvas or the holder of the tiles. */
export function tileAt(
  { rows }: Pick<Board, "rows">,
  picture: Element,
  { clientX, clientY }: MouseEvent,
): number | undefined {
  const box = picture.getBoundingClientRect();
  const [x, y] = [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
  if (x < 0 || x >= 1 || y < 0 || y >= 1) return undefined;
  return Math.floor(y * rows.length) * rows[0].length + Math.floor(x * rows[0].length);
}
