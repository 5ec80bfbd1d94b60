// A reader's record in the browser's storage.

import { keepUpgraded } from "../../site_builder/bellmanlab_site/web/record/format_1.ts";
import { answerNow } from "../../site_builder/bellmanlab_site/web/record/record.ts";
import { scopeOfUnnamed } from "../../site_builder/bellmanlab_site/web/shell/store.ts";
import {
  answer,
  answersIn,
  clockAt,
  equal,
  newBrowser,
  newRecord,
  newTab,
  ok,
  question,
  settled,
  storedText,
} from "./support.ts";

const TYPED = question("q");
const choice = (...options: string[]) => question("c", { isChosen: true, versions: [{ key: "K", options }] });

Deno.test("two tabs keep each other's answers", () => {
  const [first, second] = [newRecord(), newTab()];
  first.add("attempt", TYPED, "1");
  second.add("attempt", question("other"), "2");
  dispatchEvent(Object.assign(new Event("storage"), { key: null }));
  equal([answersIn(first).sort(), answersIn(newTab()).sort()], [["1", "2"], ["1", "2"]]);
});

Deno.test("the same id on another page or in another course is apart", () => {
  newRecord().add("prediction", TYPED, "1");
  equal(newTab().prediction(TYPED)?.answer, "1");
  equal(newTab().prediction({ ...TYPED, page: "b" }), undefined);
  equal(newTab("other").prediction(TYPED), undefined);
});

Deno.test("a clock that is set back does not change which answer was first, and each keeps its own time", () => {
  const record = newRecord();
  for (const year of ["2027", "2020", "2019"]) {
    using _ = clockAt(year);
    record.add("attempt", TYPED, year);
  }
  const answers = record.answers("attempt", TYPED);
  equal(
    answers.map(({ answer, at }) => [answer, at.slice(0, 4)]),
    ["2027", "2020", "2019"].map((year) => [year, year]),
  );
});

Deno.test("a chosen option is found again where it has moved to", () => {
  const entry = newRecord().add("prediction", choice("A", "B", "C"), "0");
  equal(answerNow(entry, choice("B", "C", "A")), "2");
});

Deno.test("a verdict does not bring back an answer that was erased meanwhile", () => {
  const record = newRecord();
  const entry = record.add("attempt", TYPED, "1");
  record.erase(record.entries);
  record.mark(entry, true);
  equal(record.entries, []);
});

Deno.test("a reader keeps their variants until they give a number or erase, which leaves nothing", () => {
  const record = newRecord();
  const { number } = record;
  equal(newTab().number, number);
  record.reader = { ...record.reader, student: " 17 " };
  equal(record.number, "17");
  record.setNote(["draft"], "5/");
  answer(record, TYPED, "1");
  record.erase(record.entries);
  equal(Object.keys(localStorage), []);
  ok(![number, "17"].includes(record.number));
});

for (const junk of ["{", "null", "[]", '{"kind": "prediction", "at": 7}']) {
  Deno.test(`the damaged item ${junk} spoils only itself, and is left in place`, () => {
    newRecord({ "bellmanlab/1/gated/entry/x": junk, "bellmanlab/1/gated/reader": junk }).add("attempt", TYPED, "1");
    equal([answersIn(newTab()), newTab().reader.name], [["1"], ""]);
    equal(localStorage.getItem("bellmanlab/1/gated/entry/x"), junk);
  });
}

Deno.test("what a full browser refuses lasts for the visit, and is stored once there is room", () => {
  const record = newRecord();
  Object.defineProperty(localStorage, "setItem", { value: refuse, configurable: true });
  record.add("attempt", TYPED, "1");
  equal([answersIn(record), record.isSaved, answersIn(newTab())], [["1"], false, []]);
  Reflect.deleteProperty(localStorage, "setItem");
  record.add("attempt", TYPED, "2");
  equal([record.isSaved, answersIn(newTab()).sort()], [true, ["1", "2"]]);
});

function refuse(): never {
  throw new DOMException("", "QuotaExceededError");
}

const STORE_1 = storedText("browser-store-1.json");
const WORDINGS = { visits: { mass: { bb54269da199ce62: { key: "K", options: ["A", "B"] } } } };
const MASS = { ...choice("B", "A"), page: "visits", id: "mass" };

Deno.test("a store of format 1 is upgraded for good, and what is not known stays as it was", async () => {
  const items = JSON.parse(STORE_1);
  await keepUpgraded(newRecord(items), () => Promise.resolve(WORDINGS));
  const record = newTab();
  equal([answerNow(record.prediction(MASS)!, MASS), record.reader.name], ["1", "李雷"]);
  const changed = Object.keys(items).filter((key) => localStorage.getItem(key) !== items[key]);
  equal(changed, ["bellmanlab/1/gated/entry/1ay3xwphuveco7lz1ub"]);
});

Deno.test("the wordings are loaded only for an entry of format 1, and again if that fails", async () => {
  const { entries } = newRecord(JSON.parse(STORE_1));
  const record = newRecord();
  let loads = 0;
  keepUpgraded(record, () => ++loads === 1 ? Promise.reject(new Error()) : Promise.resolve(WORDINGS));
  answer(record, TYPED, "1");
  equal(loads, 0);
  record.put(entries);
  await settled();
  equal([loads, record.entries.length, record.prediction(MASS)], [1, 5, undefined]);
  answer(record, TYPED, "2");
  await settled();
  equal([loads, record.prediction(MASS)?.option], [2, "A"]);
});

const unnamed = (place: string, title?: string) => newTab("course", scopeOfUnnamed(place, title));

Deno.test("courses with no id are apart, but a file that is downloaded again has its answers", () => {
  newBrowser();
  unnamed("/one.html", "One").add("attempt", TYPED, "1");
  const two = unnamed("/two.html", "Two");
  two.add("attempt", TYPED, "2");
  equal(answersIn(two), ["2"]);
  two.erase(two.entries);
  equal([unnamed("/one (1).html", "One"), unnamed("/two.html", "Two"), unnamed("/site/")].map(answersIn), [
    ["1"],
    [],
    [],
  ]);
});

Deno.test("a store of format 1 of a course with no id opens, and stays erased", () => {
  newBrowser(JSON.parse(STORE_1.replaceAll("/gated/", "/course/")));
  const record = unnamed("/site/");
  equal(answersIn(record), ["0", "unsure", "3/8", "0.625"]);
  record.erase(record.entries);
  equal(answersIn(unnamed("/site/")), []);
});
