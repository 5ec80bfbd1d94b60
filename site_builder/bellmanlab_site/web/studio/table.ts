// The editor of a model's outcomes: a page of cells at a time.

import { button, element, fill } from "../page/dom.ts";
import { type Problem, t } from "../page/page.ts";
import { type OnEdit, type Reading, stayIn, type TableDraft, type Tools } from "./draft.ts";
import type { Editor } from "./editor.ts";

const PAGE_ROWS = 8;
// A tab, a second line, or enough delimiters for a whole outcome.
const SEVERAL_CELLS = /\t|\n.|^(?:[^,;，；|]*[,;，；|]){4}/s;

/** The draft with a block of cells laid over it from a corner, and with more rows if it needs them. */
export function overlaid(draft: TableDraft, top: number, left: number, cells: string[][]): TableDraft {
  const length = Math.max(draft.rows.length, top + cells.length);
  const row = (_: unknown, y: number) =>
    draft.columns.map((_, x) => cells[y - top]?.[x - left] ?? draft.rows[y]?.[x] ?? "");
  return { ...draft, rows: Array.from({ length }, row) };
}

export class TableEditor implements Editor {
  readonly panel = element("div", { class: "cells" });

  constructor(
    private draft: TableDraft,
    private readonly tools: Tools,
    private readonly onEdit: OnEdit<TableDraft>,
    private readonly onPaste: (text: string, draft: TableDraft, row: number, column: number) => void,
  ) {
    this.#draw(tools.row);
  }

  point({ line, column }: Problem, reading: Reading | undefined, go: boolean): string | undefined {
    const { lines = [], unbalanced = [] } = (reading ?? {}) as Partial<TableDraft>;
    const row = line ? lines.indexOf(line) : -1;
    if (row < 0) return undefined;
    if (!this.#cell(row, 0) && (go || !this.panel.contains(document.activeElement))) this.#draw(row);
    const places = column ? [column - 1] : this.draft.columns.keys();
    const rows = unbalanced.length ? unbalanced : [row];
    const cells = [...places].flatMap((place) => rows.flatMap((each) => this.#cell(each, place) ?? []));
    for (const cell of cells) cell.ariaInvalid = "true";
    if (go) cells[0]?.focus();
    return column ? this.#name(row, column - 1) : t("Row @row", { row: row + 1 });
  }

  #heading(column: number): string {
    const usual: Record<string, string> = {
      state: t("State"),
      action: t("Action"),
      next_state: t("Next state"),
      probability: t("Probability"),
      reward: t("Reward"),
      cost: t("Cost"),
    };
    const name = this.draft.columns[column];
    return Object.hasOwn(usual, name) ? usual[name] : name || String(column + 1);
  }

  #name(row: number, column: number): string {
    return t("Row @row, @column", { row: row + 1, column: this.#heading(column) });
  }

  #cell(row: number, column: number): HTMLInputElement | null {
    return this.panel.querySelector(`[data-cell="${row},${column}"]`);
  }

  #go(row: number, column: number): void {
    if (!this.#cell(row, column)) this.#draw(row);
    this.#cell(row, column)?.focus();
  }

  #setRows(rows: string[][], row: number): void {
    this.onEdit(this.draft = { ...this.draft, rows });
    this.#draw(row);
    this.#go(Math.min(row, rows.length - 1), 0);
  }

  #field(text: string, row: number, column: number): HTMLElement {
    const field: HTMLInputElement = element("input", {
      type: "text",
      value: text,
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
      "aria-label": this.#name(row, column),
      "data-cell": `${row},${column}`,
      oninput: () => this.onEdit(this.draft = overlaid(this.draft, row, column, [[field.value]]), run()),
    });
    const run = stayIn(field);
    field.addEventListener("keydown", (event) => {
      const down = { ArrowUp: -1, ArrowDown: 1, Enter: 1 }[event.key];
      if (down && !event.isComposing && this.draft.rows[row + down]) {
        event.preventDefault(), this.#go(row + down, column);
      }
    });
    field.addEventListener("paste", (event) => {
      const pasted = event.clipboardData!.getData("text/plain");
      if (SEVERAL_CELLS.test(pasted)) event.preventDefault(), this.onPaste(pasted, this.draft, row, column);
    });
    return element("td", {}, field);
  }

  /** Show the page that holds this row. */
  #draw(row: number): void {
    const { rows, columns } = this.draft;
    const first = this.tools.row = Math.floor(Math.max(0, Math.min(row, rows.length - 1)) / PAGE_ROWS) * PAGE_ROWS;
    const line = (cells: string[], at: number) =>
      element(
        "tr",
        {},
        element("th", { scope: "row" }, String(at + 1)),
        ...cells.map((text, column) => this.#field(text, at, column)),
        element(
          "td",
          {},
          button("×", () => this.#setRows(this.draft.rows.toSpliced(at, 1), at), {
            "aria-label": t("Delete row @row", { row: at + 1 }),
          }),
        ),
      );
    const shown = rows.slice(first, first + PAGE_ROWS);
    const headings = columns.map((_, column) => element("th", { scope: "col" }, this.#heading(column)));
    const table = element(
      "table",
      {},
      element("thead", {}, element("tr", {}, element("td"), ...headings, element("td"))),
      element("tbody", {}, ...shown.map((cells, place) => line(cells, first + place))),
    );
    const add = () => this.#setRows([...this.draft.rows, columns.map(() => "")], rows.length);
    const range = t("Rows @first–@last of @count", {
      first: first + 1,
      last: first + shown.length,
      count: rows.length,
    });
    fill(
      this.panel,
      element("div", { class: "scroller" }, table),
      element(
        "div",
        { class: "studio-row" },
        button(t("Add a row"), add),
        rows.length > PAGE_ROWS && element("div", { class: "pager" }, this.#turn(-1), range, this.#turn(1)),
      ),
      element(
        "p",
        { class: "quiet" },
        t("One outcome in each row. A row with only a state makes it terminal. You can paste cells from a spreadsheet; with their header, they replace the model."),
      ),
    );
  }

  #turn(way: -1 | 1): HTMLElement {
    const to = this.tools.row + way * PAGE_ROWS;
    const turn = () => {
      this.#draw(to);
      this.panel.querySelector<HTMLElement>(`[data-turn="${way}"]`)!.focus();
    };
    return button(way < 0 ? "‹" : "›", turn, {
      "aria-label": way < 0 ? t("Previous page") : t("Next page"),
      "aria-disabled": !this.draft.rows[to] && "true",
      "data-turn": way,
    });
  }
}
