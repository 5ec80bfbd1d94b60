// Folding, turning, widening and saving a table.

import { t } from "../page/page.ts";
import { markScrollers } from "../page/scrollers.ts";
import type { Surface } from "./surface.ts";
import { drawChildren } from "./tree.ts";

function setWidened(table: Element, widened: boolean): void {
  const button = table.querySelector(".widen");
  table.classList.toggle("widened", widened && Boolean(button));
  if (button) drawChildren(button, [widened ? t("Narrow") : t("Widen")]);
}

export function followTables(holder: HTMLElement, surface: Surface): void {
  holder.addEventListener("click", ({ target }) => {
    const pressed = (target as Element).closest<HTMLElement>("[data-table] button");
    if (!pressed || pressed.ariaDisabled) return;
    const table = pressed.closest<HTMLElement>("[data-table]")!;
    const [number, { toPage }] = [Number(table.dataset.table), pressed.dataset];
    if (toPage !== undefined) surface.setPage(number, toPage ? Number(toPage) : null);
    if (pressed.matches(".save")) surface.download("csv", number);
    if (pressed.matches(".widen")) setWidened(table, !table.matches(".widened")), markScrollers(table);
  });
}

/** After a redraw, a table that the reader has widened stays so until it is folded. */
export function keepWidths(holder: HTMLElement): void {
  for (const table of holder.querySelectorAll(".widened")) setWidened(table, true);
}
