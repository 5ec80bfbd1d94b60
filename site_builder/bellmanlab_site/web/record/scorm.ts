// Keep a learning platform's copy of the record, its score and its status in step with this browser's.

import { t } from "../page/page.ts";
import type { Platform } from "../shell/platform.ts";
import type { ReaderRecord } from "./record.ts";
import { countedAmong, type Entry, type Question, turnsAfter } from "./rules.ts";
import { entryOf, idOf, resume, type Row, rowOf, suspend } from "./suspended.ts";

type Listed = [Entry["kind"], Question];
const LONGEST_FIELD = 255;

export class PlatformRecord {
  /** Verdicts whose answers are only in another browser. They go on counting. */
  #elsewhere: Row[] = [];
  #reported = new Set<string>();
  #last = "";
  #left = 0;
  #isTaken = true;

  constructor(
    private readonly platform: Platform,
    private readonly record: ReaderRecord,
    private readonly questions: Listed[],
    /** Shows a warning, or hides it if it is empty. */
    private readonly warn: (warning: string) => void,
  ) {
    this.#restore();
    for (const each of questions) this.#interaction(each); // Earlier sessions have reported these.
    record.addEventListener("change", () => this.#save());
    this.#save();
  }

  /** Tell the student what the platform does not have. */
  show(): void {
    const isReview = ["review", "browse"].includes(this.platform.get("cmi.core.lesson_mode"));
    const warning = isReview
      ? t("The platform has opened this for review, and records nothing more.")
      : !this.#isTaken
      ? t("The platform did not save your last answer. It is kept in this browser.")
      : this.#left
      ? t(
        "The platform has your score, but no room for @count of your answers. They stay in the browser where you gave them.",
        { count: this.#left },
      )
      : "";
    this.warn(warning);
  }

  #restore(): void {
    const { platform, record } = this;
    const { student, rows } = resume(platform.get("cmi.suspend_data"), this.questions);
    const { reader } = record;
    record.reader = {
      ...reader,
      name: reader.name || platform.get("cmi.core.student_name"),
      student: student || reader.student || platform.get("cmi.core.student_id"),
    };
    const here = new Map(record.entries.map((entry) => [idOf(rowOf(entry)), entry]));
    this.#elsewhere = rows.filter((row) => !here.has(idOf(row)) && row.answer === undefined);
    const listed: Entry[] = [];
    for (const [order, row] of rows.filter((row) => !this.#elsewhere.includes(row)).entries()) {
      const earlier = listed.filter(({ page, question }) => page === row.page && question === row.question);
      const entry = { ...entryOf(row, order), owner: record.reader.id, number: student };
      listed.push(here.get(idOf(row)) ?? { ...entry, turns: turnsAfter(earlier, entry.id) });
    }
    record.put(listed.filter((entry) => !record.entries.includes(entry)));
  }

  /** The answer that earns a question's points, here or elsewhere. */
  #counted([kind, question]: Listed): { row?: Row; entry?: Entry } {
    const entry = this.record.counted(kind, question);
    const row = entry && { ...rowOf(entry), turn: this.record.answers(kind, question).indexOf(entry) };
    const other = this.#elsewhere.find((each) => each.page === question.page && each.question === question.id);
    const rows = [row, other].filter((each) => each !== undefined).sort((one, next) => one.second - next.second);
    return other && countedAmong(rows, question) === other ? { row: other } : { row, entry };
  }

  /** The fields that report a question's counted answer, once it has a verdict and if it has not been reported. */
  #interaction(listed: Listed): Record<string, string> | undefined {
    const [[, question], { entry }] = [listed, this.#counted(listed)];
    if (!entry || entry.unread || this.#reported.has(entry.id)) return undefined;
    this.#reported.add(entry.id);
    return {
      id: encodeURIComponent(`${question.page}:${question.id}`).replace("%3A", ":").slice(0, LONGEST_FIELD),
      type: "fill-in",
      student_response: entry.answer.slice(0, LONGEST_FIELD),
      result: entry.correct === undefined ? "neutral" : entry.correct ? "correct" : "wrong",
    };
  }

  #save(): void {
    const { platform, record, questions } = this;
    const counted = questions.map((each) => ({ question: each[1], ...this.#counted(each) }));
    const countedIds = new Set(counted.map(({ entry }) => entry?.id));
    const others = questions.flatMap(([kind, question]) =>
      record.answers(kind, question).map((entry, turn) => ({ ...rowOf(entry), id: entry.id, turn }))
    ).filter(({ id }) => !countedIds.has(id)).sort((one, other) =>
      Number(!one.withdrawn) - Number(!other.withdrawn) || Number(!one.correct) - Number(!other.correct)
    );
    const deciding = counted.flatMap(({ row }) => row ?? []);
    const { text, left } = suspend(record.reader.student ?? "", deciding, others);
    const values: Record<string, string> = { "cmi.suspend_data": text, ...this.#results(counted) };
    let place = Number(platform.get("cmi.interactions._count")) || 0;
    for (const fields of questions.map((each) => this.#interaction(each)).filter((each) => each !== undefined)) {
      for (const [name, value] of Object.entries(fields)) values[`cmi.interactions.${place}.${name}`] = value;
      place++;
    }
    const state = JSON.stringify(values);
    if (state !== this.#last || !this.#isTaken) this.#isTaken = platform.save(values);
    [this.#last, this.#left] = [state, left];
    this.show();
  }

  /** A platform shuts a completed unit, so that waits until no answer can change the score or a hand-in. */
  #results(counted: { question: Question; row?: Row; entry?: Entry }[]): Record<string, string> {
    const marked = counted.filter(({ question }) => !question.handIn && !question.isReadByHand);
    const points = (some: typeof marked) => some.reduce((sum, { question }) => sum + question.points, 0);
    const share = points(marked.filter(({ row }) => row?.correct)) / points(marked);
    const isFinal = counted.every(({ question, row, entry }) => !question.handIn && row && !entry?.unread) &&
      marked.every(({ row }) => row?.correct !== undefined);
    const score = { "cmi.core.score.min": "0", "cmi.core.score.max": "100" };
    return {
      ...points(marked) > 0 && { ...score, "cmi.core.score.raw": String(Math.round(share * 10_000) / 100) },
      ...isFinal && { "cmi.core.lesson_status": "completed" },
    };
  }
}
