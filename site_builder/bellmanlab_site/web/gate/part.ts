// One part of an exercise. A verdict is shown only while the box holds the very answer that it was given for.

import { built, type Child, element, fill } from "../page/dom.ts";
import { onRetry, page, t } from "../page/page.ts";
import { markScrollers } from "../page/scrollers.ts";
import { trouble } from "../page/trouble.ts";
import { answerNow, draftOf } from "../record/record.ts";
import type { Entry, Question } from "../record/rules.ts";
import { answerBox } from "./kinds.ts";
import { isCorrect, type Marking, remarkOf, type Verdict, verdictLine, verdictOn } from "./marking.ts";

/** What the page says of one answer. */
interface Said {
  answer: string;
  state?: "waiting" | "correct" | "wrong" | "saved" | "error";
  headline?: Child;
  rest?: Child[];
}

function explained(answer: string, verdict: Verdict, feedback: string[]): Said {
  const advice = feedback[verdict.option ?? -1];
  const rest = [remarkOf(verdict), advice && built(advice), ...verdict.details ?? []];
  switch (verdict.result) {
    case "right":
      return { answer, rest, state: "correct", headline: verdictLine(t("Right."), "good") };
    case "saved":
      return { answer, rest, state: "saved", headline: verdictLine(t("Saved.")) };
    case "unreadable":
      return { answer, rest, state: "error" };
    default:
      return { answer, rest, state: "wrong", headline: verdictLine(t("Not yet."), "bad") };
  }
}

export function startPart(form: HTMLElement, question: Question, sealed: Promise<Marking>, signal: AbortSignal): void {
  const { record } = page;
  const box = answerBox(question.kind, form, signal);
  const feedback = form.querySelector<HTMLElement>(".feedback")!;
  const draft = draftOf(question);
  const attempts = () => record.answers("attempt", question);
  const isLong = Boolean(form.querySelector("textarea"));
  let said: Said | undefined;
  let latest: Entry | undefined;
  let isSubmitting = false;

  function show(): void {
    const answer = box.read();
    const isUnsaved = Boolean(answer.trim()) && record.note(draft) !== undefined;
    form.toggleAttribute("data-unsubmitted", isUnsaved);
    delete form.dataset.state;
    if (said?.answer === answer) {
      if (said.state) form.dataset.state = said.state;
      fill(feedback, said.headline, ...said.rest ?? []);
      return markScrollers(feedback);
    }
    const kept = isLong && said?.rest?.some(Boolean) ? said.rest : []; // A failing case is wanted while it is mended.
    fill(
      feedback,
      question.handIn && isUnsaved && element("p", { class: "quiet" }, t("Not saved yet.")),
      kept.length > 0 && element("p", { class: "quiet" }, t("This was said before your latest changes:")),
      ...kept,
    );
  }

  /** `isAsked` says that the reader has just pressed a button for this. */
  async function mark(entry: Entry, isAsked = false): Promise<void> {
    const answer = answerNow(entry, question);
    const say = (words: Said) => latest?.id === entry.id && (said = words, show());
    if (box.runsCode && !isAsked) {
      const result = question.handIn ? "saved" : entry.correct ? "right" : "wrong";
      const isKnown = question.handIn || entry.correct !== undefined;
      const unmarked = element("p", { class: "quiet" }, t("Saved. Press Check to run it and have it marked."));
      return void say(isKnown ? explained(answer, { result }, []) : { answer, headline: unmarked });
    }
    const waiting = question.handIn
      ? t("Saved. Waiting for the engine to read it…")
      : t("Recorded. Waiting for the engine to mark it…");
    say({ answer, state: "waiting", headline: element("p", { class: "quiet" }, waiting) });
    try {
      const marking = await sealed;
      const verdict = await verdictOn(answer, marking, box);
      const isNoAttempt = verdict.result === "unreadable" && entry.unread;
      if (isNoAttempt && box.read() === answer) record.setNote(draft, answer);
      say(explained(answer, verdict, marking.feedback));
      if (isNoAttempt) record.remove([entry]);
      else record.mark(entry, isCorrect(verdict));
    } catch (error) {
      say({ answer, state: "error", headline: trouble(error, () => mark(entry, true)) });
    }
  }

  function submit(event: Event): void {
    event.preventDefault();
    feedback.ariaLive = "polite";
    const answer = box.read();
    if (!answer.trim()) return fill(feedback, element("p", {}, t("Give an answer first.")));
    record.setNote(draft, undefined);
    const last = attempts().at(-1);
    isSubmitting = true;
    latest = last && answerNow(last, question) === answer ? last : record.add("attempt", question, answer);
    isSubmitting = false;
    mark(latest, true);
  }

  /** Show the record's last answer, which may come from another tab, unless a draft has taken its place. */
  function follow(): void {
    const last = attempts().at(-1);
    if (isSubmitting || last?.id === latest?.id) return;
    latest = last;
    if (record.note(draft) !== undefined) return;
    const answer = last ? answerNow(last, question) : "";
    if (box.read() !== answer) box.write(answer);
    if (last) mark(last);
    else said = undefined, show();
  }

  // Not the submit event, which a sandboxed frame may withhold.
  const check = form.querySelector<HTMLButtonElement>("[data-check]")!;
  check.disabled = false;
  check.addEventListener("click", submit);
  form.addEventListener("input", () => {
    const isSubmitted = latest && answerNow(latest, question) === box.read();
    record.setNote(draft, isSubmitted ? undefined : box.read());
    if (isSubmitted && said?.answer !== box.read()) mark(latest!);
    show();
  });
  onRetry(() => !signal.aborted && latest && said?.state === "error" && mark(latest));

  const typed = record.note<string>(draft);
  if (typed !== undefined) box.write(typed), show();
  follow();
  // Answers given before Python had started, or by a hand-in, still lack the verdicts that progress is counted by.
  const unmarked = (entry: Entry) => entry.unread || (!question.handIn && entry.correct === undefined);
  const counted = record.counted("attempt", question);
  for (const entry of attempts().filter(unmarked)) {
    const isBeingMarked = entry.id === latest?.id && typed === undefined;
    if (!isBeingMarked && (entry.unread || entry.id === counted?.id)) mark(entry);
  }
  record.addEventListener("change", follow, { signal });
}
