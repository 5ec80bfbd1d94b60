// A grid world as tiles. templates/still.html writes the same elements.

import { button, element } from "../page/dom.ts";
import { canvasBoard } from "./canvas.ts";
import { type Board, movesOf, type OnPick, stepped } from "./grid.ts";
import { svg } from "./picture.ts";
import { type Rich, rich } from "./rich.ts";
import type { Surface } from "./surface.ts";

const KINDS: Record<string, string> = { "#": "wall", S: "start", G: "goal", P: "pit", C: "cliff" };

// A tile shows its facts in brief, and speaks them in full.
const UNSPOKEN = { "aria-hidden": "true" };

function drawTile(board: Board, place: number, symbol: string, key: string, onPick?: OnPick): HTMLElement {
  const { label, state, name, role, text = "", brief = "", endless, sizes } = board.tiles![place];
  const heat = board.heat?.[place] ?? 0;
  const moves = movesOf(board.arrows?.[place]).map(([move]) => move);
  const tile: HTMLElement = element(
    onPick ? "button" : "div",
    {
      class: `tile ${KINDS[symbol] ?? ""} ${heat < 0 ? "loss" : "gain"} ${endless ? "endless" : ""}`,
      style: `--heat:${Math.abs(heat) / 100}`,
      "data-state": state,
      "data-arrows": moves.join(" "),
      ...onPick
        ? {
          type: "button",
          tabindex: place ? -1 : 0,
          "data-key": `${key}-${place}`,
          onclick: () => onPick(place, tile),
        }
        : { role: "img", "aria-label": label },
    },
    name && element("small", UNSPOKEN, name),
    role && symbol !== "#" && element("em", { ...UNSPOKEN, "data-symbol": symbol }, role),
    element("span", { ...UNSPOKEN, "data-brief": brief }, text),
    element("b", { class: "unseen" }, label),
    ...moves.map((move) => element("i", { class: move, style: `--scale:${sizes?.[move] ?? 1}` })),
    place === board.agent && element("u", { class: "agent" }),
  );
  return tile;
}

/** The buttons of one tile's actions. Those of an agent keep their keys as it walks, so that the focus walks with it. */
function drawActs(board: Board, place: number, key: string, onAct: OnPick): HTMLElement[] {
  return (board.tiles![place].acts ?? []).map(({ tap, way, name, label }, order) => {
    const act: HTMLElement = button(way === "other" && name, () => onAct(tap, act), {
      class: `act ${way}`,
      "aria-label": label,
      "data-way": way,
      "data-key": `${key}-act-${place === board.agent ? order : tap}`,
    });
    return act;
  });
}

function route({ rows, path }: Board): Element | undefined {
  if (!path?.length) return undefined;
  const across = rows[0].length;
  const points = path.map((tile) => `${tile % across},${Math.floor(tile / across)}`).join(" ");
  const viewBox = `-0.5 -0.5 ${across} ${rows.length}`;
  return svg("svg", { class: "route", viewBox, ...UNSPOKEN }, svg("polyline", { points }));
}

/** These are one stop for Tab. `next` says which of them another key leads to. */
function rove(items: HTMLElement[], next: (place: number, event: KeyboardEvent) => HTMLElement | undefined): void {
  items.forEach((item, place) => {
    item.tabIndex = place ? -1 : 0;
    item.addEventListener("focus", () => items.forEach((each) => each.tabIndex = each === item ? 0 : -1));
    item.addEventListener("keydown", (event) => next(place, event)?.focus());
  });
}

function tileBoard(board: Board, key: string, onPick?: OnPick, onAct?: OnPick): HTMLElement {
  const tiles = [...board.rows.join("")].map((symbol, place) => drawTile(board, place, symbol, key, onPick));
  const actsByTile = tiles.map((_, place) => onAct ? drawActs(board, place, key, onAct) : []);
  const acts = actsByTile.flat();
  const [length, brief] = board.lengths ?? [1, 1];
  const walks = typeof board.agent === "number";
  if (onPick) rove(tiles, (place, event) => tiles[stepped(board, place, event) ?? -1]);
  rove(acts, (place, event) => {
    if (!event.key.startsWith("Arrow")) return undefined;
    event.preventDefault();
    if (!walks) return acts[place + (/Left|Up/.test(event.key) ? -1 : 1)];
    const move = acts.find(({ dataset }) => `arrow${dataset.way}` === event.key.toLowerCase());
    move?.click();
    return move;
  });
  return element(
    "div",
    {
      class: `tiles ${board.acting ? "acting" : ""} ${walks ? "" : "turning"}`,
      style: `--across:${board.rows[0].length};--down:${board.rows.length};--length:${length};--brief:${brief}`,
      role: "group",
      "aria-label": board.label,
    },
    ...tiles.map((tile, place) => element("div", { class: "cell" }, tile, ...actsByTile[place])),
    route(board),
  );
}

/** A board to paint on, `width` pixels wide. `key` tells it from the others on the page. */
export function boardParts(board: Board, width: number, key: string, onPick: OnPick): HTMLElement[] {
  if (!board.tiles) return canvasBoard(board, key, onPick);
  return [element("div", { class: "scroller", style: `width:${width}px` }, tileBoard(board, key, onPick))];
}

export function drawBoard(
  board: Board & { caption: Rich; remark?: string; tap: number | null },
  surface: Surface,
): HTMLElement {
  const { caption, remark, tap } = board;
  const key = `board-${tap}`;
  const onPick = tap === null ? undefined : (tile: number, source: HTMLElement) => surface.tap(tap + tile, source);
  const parts = board.tiles
    ? [element("div", { class: "scroller" }, tileBoard(board, key, onPick, surface.tap))]
    : canvasBoard(board, key, onPick);
  const words = element("figcaption", {}, rich(caption), remark && element("small", {}, remark));
  return element("figure", { class: "board" }, ...parts, words);
}
