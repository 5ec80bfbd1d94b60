// Blocks made of words and single figures.

import { button, element } from "../page/dom.ts";
import { t } from "../page/page.ts";
import type { Surface } from "./surface.ts";
import { type Rich, rich } from "./rich.ts";

export interface Cell {
  text: Rich;
  tone?: string;
  tap?: number;
}

export function drawCell({ text, tone, tap }: Cell, surface: Surface): Node {
  if (tap === undefined) return tone ? element("span", { class: tone }, rich(text)) : rich(text);
  const attributes = { class: `figure ${tone ?? ""}`, "data-tap": tap, "data-key": `tap-${tap}` };
  const figure: HTMLElement = button(rich(text), () => surface.tap(tap, figure), attributes);
  return figure;
}

export function drawNote({ text, tone }: { text: Rich; tone: string }): HTMLElement {
  return element("p", { class: `lab-note wide ${tone}` }, rich(text));
}

export function drawDigits({ text }: { text: string }): HTMLElement {
  return element("p", { class: "digits", tabindex: 0 }, element("b", {}, t("Exact value")), " ", text);
}

export function drawFacts({ pairs }: { pairs: [Rich, Cell][] }, surface: Surface): HTMLElement {
  const fact = ([label, cell]: [Rich, Cell]) =>
    element("div", {}, element("dt", {}, rich(label)), element("dd", {}, drawCell(cell, surface)));
  return element("dl", { class: "facts" }, ...pairs.map(fact));
}

export function drawChecks({ checks }: { checks: { label: Rich; passed: boolean; detail: Rich }[] }): HTMLElement {
  const items = checks.map(({ label, passed, detail }) =>
    element(
      "li",
      { "data-passed": String(passed) },
      element("b", { class: passed ? "good" : "bad" }, passed ? `✓ ${t("holds")}` : `✗ ${t("fails")}`),
      element("span", { class: "wide" }, rich(label), element("small", {}, rich(detail))),
    )
  );
  return element("ul", { class: "checks" }, ...items);
}
