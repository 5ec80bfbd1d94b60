// A table, one page at a time.

import { button, element } from "../page/dom.ts";
import { t } from "../page/page.ts";
import { markScrollers } from "../page/scrollers.ts";
import type { Surface } from "./surface.ts";
import { type Rich, rich } from "./rich.ts";
import { type Cell, drawCell } from "./simple.ts";

export interface Table {
  number: number;
  caption: Rich;
  foldable: boolean;
  page: number;
  pages: number;
  focus: number | null;
  columns: Rich[];
  /** It holds all its rows, and takes no input. */
  still?: boolean;
  /** Absent while it is folded. */
  rows?: Cell[][];
}

function pager({ number, page, pages }: Table, surface: Surface): HTMLElement {
  const turn = (sign: string, label: string, to: number) => {
    const possible = to !== page && to >= 0 && to < pages;
    const attributes = { "aria-label": label, "aria-disabled": !possible && "true", "data-key": `${sign}${number}` };
    return button(sign, () => possible && surface.setPage(number, to), attributes);
  };
  return element(
    "div",
    { class: "pager" },
    turn("«", t("First page"), 0),
    turn("‹", t("Previous page"), page - 1),
    element("span", {}, `${page + 1} / ${pages}`),
    turn("›", t("Next page"), page + 1),
    turn("»", t("Last page"), pages - 1),
  );
}

function grid({ caption, foldable, columns, rows, focus }: Table, surface: Surface): HTMLElement {
  const row = (cells: Cell[], place: number) =>
    element(
      "tr",
      { class: place === focus && "focus" },
      ...cells.map((cell, column) =>
        element(column ? "td" : "th", { scope: !column && "row" }, drawCell(cell, surface))
      ),
    );
  const heading = (column: Rich) =>
    element(column.join("") ? "th" : "td", { scope: column.join("") && "col" }, rich(column));
  return element(
    "div",
    { class: "scroller", tabindex: 0 },
    element(
      "table",
      { class: "numbers" },
      caption.length > 0 && element("caption", { class: foldable && "unseen" }, rich(caption)),
      element("thead", {}, element("tr", {}, ...columns.map(heading))),
      element("tbody", {}, ...rows!.map(row)),
    ),
  );
}

export function drawTable(table: Table, surface: Surface): HTMLElement {
  const { number, caption, rows } = table;
  const title = caption.length ? rich(caption) : t("Table");
  if (table.still) {
    const summary = table.foldable && element("summary", {}, title);
    return element(summary ? "details" : "div", { class: "table" }, summary, grid(table, surface));
  }
  const fold = table.foldable &&
    button(title, () => surface.setPage(number, rows ? null : table.page), {
      class: "fold",
      "aria-expanded": String(Boolean(rows)),
      "data-key": `fold-${number}`,
    });
  const save = button("CSV", () => surface.download("csv", number), {
    class: "subtle save",
    "aria-label": t("Save this table as CSV"),
  });
  const widen = button(t("Widen"), () => {
    widen.textContent = whole.classList.toggle("widened") ? t("Narrow") : t("Widen");
    markScrollers(whole);
  }, { class: "subtle widen" });
  const footer = rows && element("div", { class: "table-foot" }, table.pages > 1 && pager(table, surface), widen, save);
  const whole = element("div", { class: "table" }, fold, rows && grid(table, surface), footer);
  return whole;
}
