// The editor of a grid: paint its cells, and set its size and rewards.

import { paintCanvas } from "../draw/canvas.ts";
import { type Easel, easelParts } from "../draw/easel.ts";
import { tileAt } from "../draw/grid.ts";
import { button, element, fill } from "../page/dom.ts";
import { type Problem, t } from "../page/page.ts";
import { type MapDraft, type OnEdit, type Reading, stayIn, type Tools } from "./draft.ts";
import type { Editor } from "./editor.ts";

const [MAX_SIDE, MAX_TILED_SIDE, WIDTH] = [100, 12, 300];

function brushes(): Record<string, string> {
  return { "#": t("wall"), G: t("goal"), P: t("pit"), C: t("cliff"), S: t("start"), ".": t("floor") };
}

export class MapEditor implements Editor {
  readonly panel: HTMLElement;
  #easel = element("div", { class: "board easel" });
  #stroke = {};

  constructor(private draft: MapDraft, private readonly tools: Tools, private readonly onEdit: OnEdit<MapDraft>) {
    const palette = element("div", { class: "tabs", role: "group", "aria-label": t("Brush") });
    for (const [symbol, name] of Object.entries(brushes())) {
      const choose = () => {
        this.tools.brush = symbol;
        for (const each of palette.querySelectorAll("button")) each.ariaPressed = String(each.dataset.brush === symbol);
      };
      palette.append(
        button(name, choose, { "data-brush": symbol, "aria-pressed": String(symbol === this.tools.brush) }),
      );
    }
    const settings = element("div", { class: "map-settings" }, ...this.#sizes(), ...this.#settings());
    this.panel = element("div", { class: "map" }, element("div", {}, palette, this.#easel), settings);
    this.#followPointer();
    this.#showCliffReward();
    this.#draw();
  }

  point({ line }: Problem, reading: Reading | undefined, go: boolean): string | undefined {
    const { lines = {} } = (reading ?? {}) as Partial<MapDraft>;
    const field = this.#setting(Object.keys(lines).find((name) => lines[name] === line));
    if (!field) {
      if (go) this.#easel.querySelector<HTMLElement>("[tabindex='0']")?.focus();
      return lines.map === line ? t("The map") : undefined;
    }
    field.ariaInvalid = "true";
    if (go) field.focus();
    return field.parentElement!.firstChild!.textContent!;
  }

  #setting(name = ""): HTMLElement | null {
    return this.panel.querySelector(`[data-setting="${name}"]`);
  }

  #showCliffReward(): void {
    this.#setting("cliff_reward")!.parentElement!.hidden = !this.draft.rows.some((row) => row.includes("C"));
  }

  get #board(): Easel {
    const { rows } = this.draft;
    const [across, names] = [rows[0].length, brushes()];
    const tile = (symbol: string, place: number) => {
      const where = t("Row @row, column @column", { row: Math.floor(place / across) + 1, column: place % across + 1 });
      return { label: `${where}: ${names[symbol]}`, role: "SGPC".includes(symbol) ? names[symbol] : "" };
    };
    const isSmall = Math.max(across, rows.length) <= MAX_TILED_SIDE;
    return { label: t("The map"), rows, tiles: isSmall ? [...rows.join("")].map(tile) : undefined };
  }

  #draw(): void {
    const focused = this.#easel.contains(document.activeElement) && (document.activeElement as HTMLElement).dataset.key;
    const left = this.#easel.firstElementChild?.scrollLeft ?? 0;
    fill(this.#easel, ...easelParts(this.#board, WIDTH, "map", (tile) => (this.#stroke = {}, this.#paint(tile))));
    if (left) this.#easel.firstElementChild!.scrollLeft = left;
    if (focused) this.#easel.querySelector<HTMLElement>(`[data-key="${focused}"]`)?.focus();
  }

  #paint(tile?: number): void {
    if (tile === undefined) return;
    const { rows } = this.draft;
    const [y, x] = [Math.floor(tile / rows[0].length), tile % rows[0].length];
    if (rows[y][x] === this.tools.brush) return;
    this.#edit(
      { rows: rows.with(y, rows[y].slice(0, x) + this.tools.brush + rows[y].slice(x + 1)) },
      this.#stroke,
    );
    const canvas = this.#easel.querySelector("canvas");
    if (canvas) paintCanvas(canvas, this.#board);
    else this.#draw();
  }

  /** A mouse or pen paints as it is dragged. A finger taps, so that it can still scroll. */
  #followPointer(): void {
    const easel = this.#easel;
    const paint = (event: PointerEvent) =>
      this.#paint(tileAt(this.draft, easel.querySelector(".tiles, canvas")!, event));
    easel.addEventListener("pointerdown", (event) => {
      if (event.pointerType === "touch" || event.button || !(event.target as Element).closest(".tiles, .plane")) return;
      easel.setPointerCapture(event.pointerId);
      this.#stroke = {};
      paint(event);
    });
    easel.addEventListener("pointermove", (event) => easel.hasPointerCapture(event.pointerId) && paint(event));
  }

  #edit(change: Partial<MapDraft>, run?: object): void {
    this.onEdit(this.draft = { ...this.draft, ...change }, run);
    this.#showCliffReward();
  }

  /** Applied when the field is left, or typing 30 would first cut the map down to 3. */
  #sizes(): HTMLElement[] {
    const size = (label: string, name: string, now: () => number, resized: (count: number) => string[]) => {
      const field = element("input", {
        type: "number",
        min: 1,
        max: MAX_SIDE,
        required: true,
        value: now(),
        "data-size": name,
      });
      field.addEventListener("change", () => {
        if (!field.reportValidity()) return;
        this.#edit({ rows: resized(field.valueAsNumber) });
        this.#draw();
      });
      return element("label", {}, label, field);
    };
    // The map grows at the bottom and the left, away from the usual goal.
    const rows = () => this.draft.rows;
    return [
      size(
        t("Rows"),
        "rows",
        () => rows().length,
        (length) => Array.from({ length }, (_, y) => rows()[y] ?? ".".repeat(rows()[0].length)),
      ),
      size(
        t("Columns"),
        "columns",
        () => rows()[0].length,
        (count) => rows().map((row) => row.padStart(count, ".").slice(-count)),
      ),
    ];
  }

  #settings(): HTMLElement[] {
    const labels = {
      step_reward: t("Step reward"),
      goal_reward: t("Goal reward"),
      pit_reward: t("Pit reward"),
      cliff_reward: t("Cliff reward"),
      slip: t("Slip"),
      goal_rule: t("The goal pays"),
    };
    const rules = {
      entry: t("On entry"),
      "entry-plus-step": t("On entry, with the step"),
      exit: t("On leaving"),
      repeat: t("At every step"),
    };
    return Object.entries(labels).map(([name, label]) => {
      const field = name === "goal_rule"
        ? element("select", {}, ...Object.entries(rules).map(([value, words]) => element("option", { value }, words)))
        : element("input", { type: "text", autocomplete: "off" });
      field.value = this.draft.settings[name];
      field.dataset.setting = name;
      const run = stayIn(field);
      field.addEventListener(
        "input",
        () => this.#edit({ settings: { ...this.draft.settings, [name]: field.value } }, run()),
      );
      return element("label", {}, label, field);
    });
  }
}
