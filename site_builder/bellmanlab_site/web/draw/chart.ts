// Charts and diagrams: the engine's picture, with what can be dragged or tapped in it.

import { element } from "../page/dom.ts";
import { enliven, type Handled } from "./handles.ts";
import { drawTree, type Tree } from "./picture.ts";
import type { Surface } from "./surface.ts";
import { drawTable, type Table } from "./table.ts";

interface Chart extends Handled {
  picture: Tree;
  table: Table | null;
}

export function drawChart(chart: Chart, surface: Surface, old?: HTMLElement): HTMLElement {
  const figure = drawTree(chart.picture, old?.firstChild);
  const holder = old ?? element("div", { class: "charted" }, figure);
  holder.children[1]?.remove();
  if (chart.table) holder.append(drawTable(chart.table, surface));
  enliven(figure.querySelector(".plot")!, chart, surface);
  return holder;
}

export function drawDiagram({ picture }: { picture: Tree }, surface: Surface): HTMLElement {
  // Never patched: an action that could be tapped in the last state would keep its role.
  const figure = drawTree(picture) as HTMLElement;
  for (const action of figure.querySelectorAll<HTMLElement>("[data-tap]")) {
    const tap = () => surface.tap(Number(action.dataset.tap), action);
    Object.assign(action, { role: "button", tabIndex: 0, ariaDescription: action.dataset.state });
    action.dataset.key = `tap-${action.dataset.tap}`;
    action.addEventListener("click", tap);
    action.addEventListener("keydown", (event) => {
      if (event.key === "Enter" || event.key === " ") event.preventDefault(), tap();
    });
  }
  return figure;
}
