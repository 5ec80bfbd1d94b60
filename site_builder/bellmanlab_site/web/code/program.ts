// A code exercise's answer box.

import type { AnswerBox, Verdict as Said } from "../gate/marking.ts";
import { element } from "../page/dom.ts";
import { page, Refusal, t } from "../page/page.ts";
import { unavailableNotice } from "./failure.ts";
import { CodeField } from "./field.ts";
import { type Exercise, Marker, Unmarked, type Verdict } from "./marking.ts";
import { Sandbox, Unavailable } from "./sandbox.ts";
import { drawCounterexample } from "./verdict.ts";

// One for the whole visit, since it keeps nothing of any program.
const sandbox = new Sandbox(() => page.host.launch("code"));
const marker = new Marker(sandbox);

function score({ passed, total, correct, manyAreRight, failure }: Verdict, isHandIn: boolean): string {
  if (!isHandIn) return t("Cases passed: @passed of @total.", { passed, total });
  if (!total) return correct ? t("Python can read your program. It will be marked after you hand it in.") : "";
  if (manyAreRight && !failure) return t("Your result differs from the example's, but more than one can be right.");
  return t("Public examples matched: @passed of @total. Your teacher will mark it on other cases.", { passed, total });
}

export function programBox(holder: HTMLElement, signal: AbortSignal): AnswerBox {
  const field = new CodeField(holder.querySelector(".code-field")!, {
    signal,
    onFocus: () => sandbox.boot().catch(() => {}),
    onRun: () => holder.querySelector<HTMLElement>("[data-check]")!.click(),
  });

  async function mark(request: object, program: string): Promise<Said> {
    const exercise = { language: page.language, model: page.model, ...request } as Exercise;
    const isHandIn = exercise.reference === undefined;
    let verdict: Verdict;
    try {
      verdict = await marker.mark(exercise, program);
    } catch (error) {
      if (error instanceof Unavailable && isHandIn) return { result: "saved", details: [unavailableNotice(error)] };
      if (error instanceof Unmarked && error.problems.length) throw new Refusal(error.problems);
      throw t("Python could not start, or has stopped. Your answers are kept.");
    }
    if (field.value === program) field.markLine(verdict.failure?.line);
    const [trouble, ...shown] = verdict.correct ? [] : drawCounterexample(verdict, program);
    if (verdict.undecided) {
      const words = t("This device could not finish the check, so your program is neither right nor wrong yet.");
      const advice = t("Make it faster or less deeply recursive, or close other programs and check again.");
      const notice = element("p", { class: "notice bad", role: "alert" }, words, " ", advice);
      return { result: isHandIn ? "saved" : "unreadable", details: [notice, trouble] };
    }
    const ran = verdict.correct || verdict.case !== undefined;
    return {
      result: isHandIn ? "saved" : verdict.correct ? "right" : "wrong",
      option: verdict.mistake,
      details: [trouble, ran && element("p", { class: "quiet" }, score(verdict, isHandIn)), ...shown],
    };
  }

  return { runsCode: true, read: () => field.value, write: (answer) => field.show(answer || field.starter), mark };
}
