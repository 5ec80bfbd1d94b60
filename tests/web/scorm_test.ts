// What a SCORM platform is told, and what comes back from it. The platform has Moodle's rules.

import type { ReaderRecord } from "../../site_builder/bellmanlab_site/web/record/record.ts";
import type { Entry, Question } from "../../site_builder/bellmanlab_site/web/record/rules.ts";
import { PlatformRecord } from "../../site_builder/bellmanlab_site/web/record/scorm.ts";
import { Platform } from "../../site_builder/bellmanlab_site/web/shell/platform.ts";
import "../support/scorm/strict.js";
import { answer, answersIn, clockAt, equal, match, newRecord, ok, question, storedText } from "./support.ts";

type Values = Record<string, string>;
type Listed = [Entry["kind"], Question][];
declare const strictPlatform: (stored: Values) => { refused: string[]; committed: Values };

/** A session on a computer that the student has not used before. It ends with no warning. */
function session(stored: Values, questions: Listed, work: (record: ReaderRecord) => void = () => {}) {
  const API = strictPlatform({ "cmi.core.student_id": "s1", "cmi.core.student_name": "Li, Lei", ...stored });
  Object.assign(globalThis, { API });
  const result = { record: newRecord(), warning: "" };
  new PlatformRecord(Platform.connect()!, result.record, questions, (warning) => result.warning = warning);
  work(result.record);
  equal(API.refused, []);
  Object.assign(stored, API.committed);
  return result;
}

const standing = (stored: Values) => [stored["cmi.core.score.raw"], stored["cmi.core.lesson_status"]];
const attempts = (...questions: Question[]): Listed => questions.map((each) => ["attempt", each]);
const GUESS = question("第一题", { isChosen: true, versions: [{ key: "K", options: ["A", "B"] }] });
const DOUBLE = question("double", { points: 2, versions: [{ key: "L", variant: { r: "3" } }] });
const BOTH: Listed = [["prediction", GUESS], ["attempt", DOUBLE]];

Deno.test("a unit that is only opened is incomplete, and knows the student", () => {
  const stored: Values = {};
  const { name, student } = session(stored, BOTH).record.reader;
  equal([standing(stored), stored["cmi.core.exit"], name, student], [["0", "incomplete"], "suspend", "Li, Lei", "s1"]);
});

Deno.test("first answers make the score, each is reported once, and the last verdict completes the unit", () => {
  const stored: Values = {};
  session(stored, BOTH, (record) => (answer(record, DOUBLE, "6", true), answer(record, DOUBLE, "7", false)));
  equal(standing(stored), ["66.67", "incomplete"]);
  session(stored, BOTH, (record) => answer(record, GUESS, "1", false, "prediction"));
  equal(standing(stored), ["66.67", "completed"]);
  equal([0, 1, 2].map((place) => stored[`cmi.interactions.${place}.result`]), ["correct", "wrong", undefined]);
  const { record, warning } = session(stored, BOTH);
  equal([record.prediction(GUESS)?.option, record.counted("attempt", DOUBLE)?.answer], ["B", "6"]);
  match(warning, /for review/);
});

Deno.test("an answer that has not been read completes nothing", () => {
  const stored: Values = {};
  session(stored, attempts(DOUBLE), (record) => record.add("attempt", DOUBLE, "six"));
  equal(standing(stored), ["0", "incomplete"]);
});

Deno.test("a hand-in has no score, never completes, and resumes with its last answer in its variant", () => {
  const versions = [{ variant: { "#": "0" } }, { variant: { "#": "1" } }];
  const [stored, all] = [{} as Values, attempts(question("hw", { handIn: true, versions }))];
  const own = question("hw", { handIn: true, versions: [{ ...versions[1], place: 1 }] });
  session(stored, all, (record) => {
    for (const second of ["01", "02"]) {
      using _ = clockAt(`2027-01-02T08:00:${second}Z`);
      answer(record, own, second);
    }
  });
  equal(standing(stored), [undefined, "incomplete"]);
  equal(session(stored, all).record.counted("attempt", own)?.answer, "02");
});

Deno.test("any text comes back as it was typed, through characters that platforms take", () => {
  const [stored, typed] = [{} as Values, "a~b %41 \"'\\<>\n折现 😀 \ud83d"];
  session(stored, BOTH, (record) => answer(record, DOUBLE, typed, false));
  match(stored["cmi.suspend_data"], /^[ !#-&(-;=?-[\]-~]+$/);
  equal(answersIn(session(stored, BOTH).record), [typed]);
});

Deno.test("verdicts outlast answers that find no room", () => {
  const lists = Array.from({ length: 10 }, (_, number) => question(`list${number}`));
  const [stored, long] = [{} as Values, "1".repeat(449)]; // Nine verdicts of 13 characters leave room for eight.
  const first = session(
    stored,
    attempts(...lists),
    (record) => lists.slice(1).forEach((each) => answer(record, each, long, true)),
  );
  match(first.warning, /no room for 1 of your answers/);
  const second = session(stored, attempts(...lists), (record) => answer(record, lists[0], long, true));
  equal([second.record.entries.length, standing(stored)], [8 + 1, ["100", "completed"]]);
});

Deno.test("a first answer that stayed in another browser still counts", () => {
  const stored: Values = {};
  using _ = clockAt("2027-01-01");
  session(stored, BOTH, (record) => answer(record, DOUBLE, "7".repeat(5000), false));
  using _later = clockAt("2027-01-02");
  session(stored, BOTH, (record) => answer(record, DOUBLE, "6", true));
  equal(standing(stored), ["0", "incomplete"]);
});

Deno.test("the verdicts of 280 questions fit", () => {
  const all = Array.from({ length: 280 }, (_, number) => question(`q${number}`));
  const entry = {
    kind: "attempt",
    page: "a",
    key: "K",
    answer: "1".repeat(99),
    at: "2027-01-02T08:00:00Z",
    correct: true,
  } as const;
  const stored: Values = {};
  session(
    stored,
    attempts(...all, DOUBLE),
    (record) => record.put(all.map(({ id }) => ({ ...entry, id, question: id }))),
  );
  session(stored, attempts(...all, DOUBLE));
  equal(standing(stored), ["99.29", "incomplete"]); // 280 points of 282
});

Deno.test("an answer to a question whose key has changed is dropped, and the others stay", () => {
  const stored: Values = {};
  const changed = question("typed", { versions: [{ key: "new" }] });
  session(
    stored,
    [...BOTH, ...attempts(question("typed"))],
    (record) => (answer(record, DOUBLE, "6", true), answer(record, question("typed"), "1", true)),
  );
  equal(answersIn(session(stored, [...BOTH, ...attempts(changed)]).record), ["6"]);
});

Deno.test("what release 0.2.0 left on a platform resumes", () => {
  const { record } = session({ "cmi.suspend_data": storedText("suspended-1.txt").trim() }, BOTH);
  equal([answersIn(record), record.reader.student], [["1", '六 "6"'], "007"]);
  ok(record.counted("attempt", DOUBLE)?.correct);
  equal([record.prediction(GUESS)?.option, record.entries[0].at], ["B", "2027-01-02T08:00:00.000Z"]);
});
