// A board with too many tiles for elements: one canvas with a cursor.

import { button, element } from "../page/dom.ts";
import { t } from "../page/page.ts";
import { movesOf, type OnPick, stepped, tileAt } from "./grid.ts";
import type { Board } from "./markup.ts";

const CANVAS_TILE = 14;
// A canvas cannot follow the theme, so these suit both. The first two are --gain and --loss of board.css.
const INK = { gain: "26 158 143", loss: "224 122 46", arrow: "#767c86", agent: "#8a63e0" };
const FILLS: Record<string, string> = { "#": "#666b74", S: "#3b7de0", G: "#17a04b", P: "#d43c3c", C: "#8a5a2b" };

export function paintCanvas(canvas: HTMLCanvasElement, { rows, heat, arrows, path = [], agent }: Board): void {
  const [across, symbols] = [rows[0].length, rows.join("")];
  [canvas.width, canvas.height] = [across * CANVAS_TILE, rows.length * CANVAS_TILE];
  const pen = canvas.getContext("2d")!;
  pen.scale(CANVAS_TILE, CANVAS_TILE);
  // Each set of arrows is drawn once and then stamped, which is many times quicker than 40,000 triangles.
  const stamps = new Map<number, HTMLCanvasElement>();
  for (let place = 0; place < symbols.length; place++) {
    const [x, y, warmth, bits] = [place % across, Math.floor(place / across), heat?.[place] ?? 0, arrows?.[place]];
    pen.fillStyle = FILLS[symbols[place]] ??
      (heat ? `rgb(${warmth < 0 ? INK.loss : INK.gain} / ${Math.abs(warmth) / 180})` : "rgb(128 128 128 / 0.15)");
    pen.fillRect(x, y, heat ? 1 : 0.93, heat ? 1 : 0.93);
    if (symbols[place] !== "." && symbols[place] !== "#") {
      Object.assign(pen, { fillStyle: "white", font: "bold 1px sans-serif", textAlign: "center" });
      pen.fillText(symbols[place], x + 0.5, y + 0.85);
    }
    if (!bits) continue;
    if (!stamps.has(bits)) stamps.set(bits, arrowStamp(bits));
    pen.drawImage(stamps.get(bits)!, x, y, 1, 1);
  }
  const centre = (tile: number) => [tile % across + 0.5, Math.floor(tile / across) + 0.5] as const;
  Object.assign(pen, { strokeStyle: INK.agent, fillStyle: INK.agent, lineWidth: 0.25, lineJoin: "round" });
  path.forEach((tile) => pen.lineTo(...centre(tile)));
  pen.stroke();
  pen.beginPath();
  if (typeof agent === "number") pen.arc(...centre(agent), 0.5, 0, 2 * Math.PI), pen.fill();
}

function arrowStamp(bits: number): HTMLCanvasElement {
  const stamp = element("canvas", { width: CANVAS_TILE, height: CANVAS_TILE });
  const pen = stamp.getContext("2d")!;
  pen.setTransform(CANVAS_TILE, 0, 0, CANVAS_TILE, CANVAS_TILE / 2, CANVAS_TILE / 2);
  pen.fillStyle = INK.arrow;
  for (const [, x, y] of movesOf(bits)) {
    pen.moveTo(0.48 * x, 0.48 * y);
    pen.lineTo(0.1 * x + 0.18 * y, 0.1 * y + 0.18 * x);
    pen.lineTo(0.1 * x - 0.18 * y, 0.1 * y - 0.18 * x);
  }
  pen.fill();
  return stamp;
}

/** Where the reader was on each canvas, so that a redraw keeps the cursor and the zoom. */
const places = new Map<string, { tile: number; zoomed: boolean }>();

export function canvasBoard(board: Board, key: string, onPick?: OnPick): HTMLElement[] {
  const [across, down] = [board.rows[0].length, board.rows.length];
  const place = places.get(key) ?? { tile: 0, zoomed: false };
  places.set(key, place);
  const canvas = element("canvas");
  const cursor = element("i", { class: "cursor" });
  const where = element("span", { class: "unseen", "aria-live": "polite" });
  const plane = element(
    "div",
    { class: "plane", role: "application", "aria-label": board.label, tabindex: 0, "data-key": key },
    canvas,
    cursor,
    where,
  );
  const zoom = button(t("Zoom"), () => (place.zoomed = !place.zoomed, show()), { class: "subtle" });
  const show = () => {
    place.tile = Math.min(place.tile, across * down - 1);
    const [column, row] = [place.tile % across, Math.floor(place.tile / across)];
    const shares = { left: column / across, top: row / down, width: 1 / across, height: 1 / down };
    for (const [side, share] of Object.entries(shares)) cursor.style.setProperty(side, `${100 * share}%`);
    plane.style.width = place.zoomed ? `${1.5 * across * CANVAS_TILE}px` : `min(100%, ${2 * across * CANVAS_TILE}px)`;
    where.textContent = t("Row @row, column @column", { row: row + 1, column: column + 1 });
    zoom.ariaPressed = String(place.zoomed);
  };
  plane.addEventListener("click", (event) => {
    place.tile = tileAt(board, canvas, event) ?? place.tile;
    show();
    onPick?.(place.tile, plane);
  });
  plane.addEventListener("keydown", (event) => {
    place.tile = stepped(board, place.tile, event) ?? place.tile;
    show();
    if (event.key.startsWith("Arrow")) cursor.scrollIntoView({ block: "nearest", inline: "nearest" });
    if (event.key === "Enter" || event.key === " ") event.preventDefault(), onPick?.(place.tile, plane);
  });
  paintCanvas(canvas, board);
  show();
  return [element("div", { class: "scroller" }, plane), zoom];
}
