// A record that is exported, and imported in another browser.

import type { Reader } from "../../site_builder/bellmanlab_site/web/record/rules.ts";
import { importRecord, MAX_BYTES, recordText } from "../../site_builder/bellmanlab_site/web/record/transfer.ts";
import { answersIn, clockAt, equal, newRecord, question, storedText } from "./support.ts";

const RECORD_1 = storedText("record-1.json");
const unasked = () => Promise.reject(new Error("the reader was asked"));
const mine = () => Promise.resolve("same" as const);
const counts = (added: number, known = 0, differingPredictions = 0) => ({ added, known, differingPredictions });

for (const name of ["record-1.json", "record-2.json"]) {
  Deno.test(`${name} arrives whole with its reader, once, also from inside a message`, async () => {
    const [record, text] = [newRecord(), storedText(name)];
    const { length } = JSON.parse(text).entries;
    equal(await importRecord(record, `老师好：\n${text}\n发自我的 iPhone`, unasked), counts(length));
    equal(await importRecord(record, text, unasked), counts(0, length));
    equal(JSON.parse(recordText(record)), { ...JSON.parse(text), version: 3 });
  });
}

Deno.test("of two predictions that differ, both are kept and the earlier counts", async () => {
  using _ = clockAt("2027-01-01");
  const first = newRecord();
  first.add("prediction", question("p"), "early");
  const early = recordText(first);
  using _later = clockAt("2027-01-02");
  const record = newRecord();
  record.add("prediction", question("p"), "late");
  equal(await importRecord(record, early, mine), counts(1, 0, 1));
  equal([answersIn(record), record.prediction(question("p"))?.answer], [["early", "late"], "early"]);
});

Deno.test("practice with no name or number is not added to an imported record unasked", async () => {
  const record = newRecord();
  record.add("prediction", question("p"), "whose?");
  equal(await importRecord(record, RECORD_1, () => Promise.resolve(undefined)), "cancelled");
});

const REFUSED: [string, string, string][] = [
  ["cut short", RECORD_1.slice(0, -20), "damaged"],
  ["with one bad entry", RECORD_1.replace('"3/8"', "0.375"), "damaged"],
  ["with no version", RECORD_1.replace('"version": 1,', ""), "damaged"],
  ["too large", RECORD_1.padEnd(MAX_BYTES + 1), "damaged"],
  ["of another course", RECORD_1.replace('"gated"', '"other"'), "another course"],
  ["from a later release", RECORD_1.replace('"version": 1', '"version": 4'), "newer"],
];
for (const [name, text, told] of REFUSED) {
  Deno.test(`a record that is ${name} changes nothing`, async () => {
    equal(await importRecord(newRecord(), text, unasked), told);
    equal(Object.keys(localStorage), []);
  });
}

const PEOPLE: [Partial<Reader>, Partial<Reader>, "same" | "other" | "unknown"][] = [
  [{ student: "ab12", name: "Li" }, { student: "ＡＢ 12" }, "same"],
  [{ student: "ab12", name: "韩梅梅" }, { student: "ab12", name: "李雷" }, "unknown"],
  [{ student: "1", name: "Li" }, { student: "2", name: "Li" }, "other"],
  [{ student: "1" }, { student: "2", id: "here" }, "other"],
  [{ name: "Li Lei" }, { student: "2", name: "li lei" }, "same"],
  [{ name: "韩梅梅" }, { name: "李雷" }, "unknown"],
  [{ name: "韩梅梅" }, {}, "unknown"],
  [{ name: "韩梅梅" }, { id: "here" }, "same"],
  [{}, { student: "2" }, "unknown"],
];
for (const [here, there, whose] of PEOPLE) {
  Deno.test(`to ${JSON.stringify(here)} with a homework, ${JSON.stringify(there)} is: ${whose}`, async () => {
    const record = newRecord();
    record.reader = { id: "here", name: "", ...here };
    record.add("attempt", question("hw", { handIn: true, versions: [{}] }), "mine");
    const text = JSON.stringify({ ...JSON.parse(RECORD_1), reader: { id: "there", name: "", ...there } });
    let asked = "same";
    await importRecord(
      record,
      text,
      (_, __, mayBeSame) => (asked = mayBeSame ? "unknown" : "other", Promise.resolve(undefined)),
    );
    equal([asked, record.entries.length], [whose, whose === "same" ? 5 : 1]);
    if (whose === "same") return;
    await importRecord(record, text, () => Promise.resolve("other"));
    equal([record.entries.length, record.reader.student], [4, there.student]);
    record.open(record.students.others(record.shelf)[0].shelf);
    equal([answersIn(record), record.reader.name], [["mine"], here.name ?? ""]);
  });
}
