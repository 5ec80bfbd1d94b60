// What an answer box holds, and what goes into the file, for students who share a browser or use two tabs.

import {
  boxOf,
  saveAnswer,
  takeBack,
  typeAnswer,
  upgradeDraft,
} from "../../site_builder/bellmanlab_site/web/record/drafts.ts";
import type { ReaderRecord } from "../../site_builder/bellmanlab_site/web/record/record.ts";
import type { Entry, Question } from "../../site_builder/bellmanlab_site/web/record/rules.ts";
import { recordText } from "../../site_builder/bellmanlab_site/web/record/transfer.ts";
import { answersIn, equal, newRecord, newTab, question, storedText } from "./support.ts";

const ESSAY = question("why", { handIn: true, isReadByHand: true, versions: [{}] });
const ALL = Array.from({ length: 997 }, (_, place) => ({ place, seen: { named: `N${place}`, ordered: `O${place}` } }));
const variant = (place: number, all = ALL) =>
  question("q", { handIn: true, all, versions: [all[place]], variants: ["hw", "a", 997] });
/** By the shared cases, these are the variants of the students AB12 and 007. */
const [OWN, STRAY] = [variant(370), variant(437)];

const type = (record: ReaderRecord, asked: Question, text: string) => typeAnswer(record, "attempt", asked, text);
const inBox = (record: ReaderRecord, asked: Question) => boxOf(record, "attempt", asked).text;
const inFile = (record: ReaderRecord): Entry[] => JSON.parse(recordText(record)).entries;
const numbered = (record: ReaderRecord, student: string) => (record.reader = { ...record.reader, student }, record);

function shown(record: ReaderRecord, asked: Question): [string, boolean] {
  const { text, isForOtherNumbers } = boxOf(record, "attempt", asked);
  return [text, isForOtherNumbers];
}

Deno.test("each student at one browser has their own answers, drafts and notes, and erases only those", () => {
  const record = numbered(newRecord(), "AB12");
  saveAnswer(record, OWN, "first's");
  type(record, ESSAY, "first's essay");
  record.setNote(["help"], 1);
  const { id } = record.reader;
  record.changeStudent({ student: "007" });
  equal([inFile(record), inBox(record, ESSAY), record.note(["help"]), newTab().reader.student], [
    [],
    "",
    undefined,
    "007",
  ]);
  saveAnswer(record, STRAY, "second's");
  record.changeStudent({ student: "ａb 12" });
  equal(inFile(record).map(({ answer, owner }) => [answer, owner]).sort(), [["first's essay", id], ["first's", id]]);
  equal(record.note(["help"]), 1);
  type(record, ESSAY, "more");
  record.erase(record.entries);
  record.changeStudent({ student: "007" });
  equal([answersIn(record), record.students.others(record.shelf)], [["second's"], []]);
});

Deno.test("a tab that has not heard of the next student still saves for the one that it shows", () => {
  const [first, second] = [numbered(newRecord(), "AB12"), newTab()];
  type(first, ESSAY, "first's");
  second.changeStudent({ student: "007" });
  saveAnswer(first, OWN, "first's");
  equal(inFile(newTab()), []);
});

Deno.test("the text that was typed last is exported, from whichever tab and page", () => {
  const [first, second] = [newRecord(), newTab()];
  type(first, ESSAY, "short");
  type(second, ESSAY, "short, and longer");
  type(second, question("practice"), "an attempt that was not meant yet");
  equal(inFile(first).map(({ answer }) => answer), ["short, and longer"]);
});

Deno.test("the last of two drafts of practice free text counts", () => {
  const [record, asked] = [newRecord(), question("why", { isReadByHand: true })];
  for (const text of ["first", "last"]) saveAnswer(record, asked, text);
  equal(record.counted("attempt", asked)?.answer, "last");
});

Deno.test("a text stays when the numbers change, and is handed in for those it was typed for", () => {
  const record = numbered(newRecord(), "007");
  type(record, STRAY, "text");
  equal(shown(numbered(record, "AB12"), OWN), ["text", true]);
  equal(inFile(record).map(({ seen }) => seen?.named), ["N437"]);
  equal(shown(record, OWN), ["text", true]);
  saveAnswer(record, OWN, "text");
  equal([shown(record, OWN), record.counted("attempt", OWN)?.seen?.named], [["text", false], "N370"]);
});

Deno.test("what was typed under a mistyped number neither hides nor replaces the student's own answer", () => {
  const record = numbered(newRecord(), "AB12");
  saveAnswer(record, OWN, "right");
  type(numbered(record, "007"), STRAY, "stray");
  equal(shown(numbered(record, "AB12"), OWN), ["right", false]);
  inFile(record);
  equal(record.counted("attempt", OWN)?.answer, "right");
});

Deno.test("an answer whose variant has gone is shown as one to other numbers, and does not count", () => {
  const record = numbered(newRecord(), "AB12");
  saveAnswer(record, OWN, "text");
  const now = variant(370, ALL.with(370, { place: 370, seen: { named: "new", ordered: "new" } }));
  equal([shown(record, now), record.counted("attempt", now)], [["text", true], undefined]);
});

Deno.test("an emptied box withdraws a hand-in's answer, and shows a practice answer again", () => {
  const [record, practice] = [newRecord(), question("practice")];
  for (const asked of [ESSAY, practice]) saveAnswer(record, asked, "text"), type(record, asked, " ");
  equal([inBox(record, ESSAY), inBox(record, practice)], ["", "text"]);
  inFile(record);
  equal([record.counted("attempt", ESSAY), inBox(record, ESSAY)], [undefined, ""]);
});

Deno.test("an answer that cannot be read is in the file, and the one before it counts", () => {
  const record = numbered(newRecord(), "AB12");
  saveAnswer(record, OWN, "0.86");
  takeBack(record, OWN, saveAnswer(record, OWN, "0,87")!);
  equal(inFile(record).map(({ answer }) => answer), ["0.86", "0,87"]);
  equal([inBox(record, OWN), record.counted("attempt", OWN)?.answer], ["0,87", "0.86"]);
});

Deno.test("answers and drafts under a former name are found, and a new answer comes after them", () => {
  const [record, renamed] = [newRecord(), { ...ESSAY, page: "b", was: [["a", "why"]] } as Question];
  saveAnswer(record, ESSAY, "old");
  type(record, ESSAY, "older draft");
  equal([record.counted("attempt", renamed)?.answer, inBox(record, renamed)], ["old", "older draft"]);
  equal(Object.values(saveAnswer(record, renamed, "new")!.turns!), [2]);
  equal(inFile(record).length, 2);
});

Deno.test("once the solutions are out, a skipped exercise earns nothing", () => {
  const [record, skipped] = [newRecord(), question("skipped")];
  saveAnswer(record, ESSAY, "handed in");
  saveAnswer(record, skipped, "42");
  equal([inBox(record, skipped), record.counted("attempt", skipped)], ["42", undefined]);
});

Deno.test("a draft that the browser refuses is reported", () => {
  const record = newRecord();
  saveAnswer(record, ESSAY, "short");
  let told = 0;
  record.addEventListener("saving", () => told++);
  Object.defineProperty(localStorage, "setItem", { value: () => JSON.parse("full"), configurable: true });
  type(record, ESSAY, "long");
  equal([record.isSaved, told, inBox(record, ESSAY)], [false, 1, "long"]);
});

Deno.test("a draft in a store of format 2 is kept, and exported", () => {
  const [record, asked] = [newRecord(JSON.parse(storedText("browser-store-2.json"))), { ...ESSAY, page: "hw" }];
  upgradeDraft(record, "attempt", asked);
  equal([inBox(record, asked), inFile(record).length], ["Not finished: the sum", 4 + 1]);
});
