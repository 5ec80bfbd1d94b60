// The Studio's map. It shows each stroke of the brush at once, without the engine, so its bare tiles are made here.

import { element } from "../page/dom.ts";
import { enlivenTiles } from "./board.ts";
import { canvasBoard } from "./canvas.ts";
import type { OnPick } from "./grid.ts";
import type { Board } from "./markup.ts";

const KINDS: Record<string, string> = { "#": "wall", S: "start", G: "goal", P: "pit", C: "cliff" };

/** Without `tiles` it is painted on a canvas. A tile shows its `role` and speaks its `label`. */
export interface Easel extends Board {
  tiles?: { label: string; role: string }[];
}

/** A board to paint on, `width` pixels wide. `key` tells it from the others on the page. */
export function easelParts(board: Easel, width: number, key: string, onPick: OnPick): HTMLElement[] {
  if (!board.tiles) return canvasBoard(board, key, onPick);
  const symbols = board.rows.join("");
  const cells = board.tiles.map(({ label, role }, place) => {
    const tile = element(
      "button",
      { type: "button", class: `tile ${KINDS[symbols[place]] ?? ""}`, tabindex: -1, "data-key": `${key}-${place}` },
      role && element("em", { "aria-hidden": "true", "data-symbol": symbols[place] }, role),
      element("b", { class: "unseen" }, label),
    );
    return element("div", { class: "cell" }, tile);
  });
  const style = `--across:${board.rows[0].length};--length:1;--heat:0`;
  const tiles = element("div", { class: "tiles", style, role: "group", "aria-label": board.label }, ...cells);
  enlivenTiles(tiles, board, onPick);
  return [element("div", { class: "scroller", style: `width:${width}px` }, tiles)];
}
