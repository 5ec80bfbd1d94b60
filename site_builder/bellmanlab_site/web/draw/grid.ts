// What both kinds of board share: their data, and moving about on them.

interface Tile {
  label: string;
  state?: string | null;
  name?: string;
  role?: string;
  text?: string;
  brief?: string;
  endless?: boolean;
  /** How much larger than usual each arrow is. */
  sizes?: Record<string, number>;
  /** The actions that can be tapped. `way` is a move's name, or "other". */
  acts?: { tap: number; way: string; name: string; label: string }[];
}

/** Lists run over the tiles from the top left. `heat` is from −100 to 100, and `arrows` has a bit for each move. */
export interface Board {
  label: string;
  rows: string[];
  heat?: number[];
  arrows?: number[];
  /** Whether actions can be tapped on it, which needs larger tiles. */
  acting?: boolean;
  /** Of the longest `text` and the longest `brief`, which set the size of them all. */
  lengths?: [number, number];
  agent?: number | null;
  path?: number[];
  tiles?: Tile[];
}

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
