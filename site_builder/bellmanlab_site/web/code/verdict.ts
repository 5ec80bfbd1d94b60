// Draw the marker's verdict on a program: the first case that it failed, and what went wrong there.

import { drawStill } from "../draw/blocks.ts";
import { rich } from "../draw/rich.ts";
import { type Child, element } from "../page/dom.ts";
import { t } from "../page/page.ts";
import { failureNotice, printedText } from "./failure.ts";
import type { Verdict } from "./marking.ts";

function values(pairs: [Child, string | undefined][]): HTMLElement {
  const rows = pairs.flatMap(([name, text]) =>
    text === undefined ? [] : [element("dt", {}, name), element("dd", {}, element("code", {}, text))]
  );
  return element("dl", { class: "code-values" }, ...rows);
}

export function drawCounterexample(verdict: Verdict, program: string): Child[] {
  const { failure, printed, remark } = verdict;
  const trouble = failure ? failureNotice(failure, program) : remark?.length ? element("p", {}, rich(remark)) : null;
  const output = printed ? [element("p", { class: "quiet" }, t("It printed:")), printedText(printed)] : [];
  if (verdict.case === undefined) return [trouble, ...output];
  const results: [string, string | undefined][] = [
    [t("Your result"), verdict.returned],
    [verdict.manyAreRight ? t("One right result") : t("Expected"), verdict.expected],
  ];
  const details = element(
    "div",
    { class: "counterexample" },
    element("p", { class: "quiet" }, t("The simplest case that shows it:")),
    ...drawStill(verdict.models!),
    values([
      ...verdict.arguments!.map(([name, text]): [Child, string] => [element("code", {}, name), text]),
      ...results,
    ]),
    ...drawStill(verdict.blocks ?? []),
    ...output,
  );
  return [trouble, details];
}
