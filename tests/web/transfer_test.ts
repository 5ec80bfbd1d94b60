// A record that is exported, and imported in another browser.

import type { Reader } from "../../site_builder/bellmanlab_site/web/record/rules.ts";
import { importRecord, MAX_BYTES, recordText } from "../../site_builder/bellmanlab_site/web/record/transfer.ts";
import { answersIn, clockAt, equal, match, newRecord, ok, question, storedText } from "./support.ts";

const RECORD_1 = storedText("record-1.json");
const unasked = () => Promise.reject(new Error("the reader was asked"));

Deno.test("a record arrives whole with its reader, once, also from inside a message", async () => {
  const record = newRecord();
  equal(await importRecord(`老师好：\n${RECORD_1}\n发自我的 iPhone`, unasked), "Answers added: 4. Already here: 0.");
  equal(await importRecord(RECORD_1, unasked), "Answers added: 0. Already here: 4.");
  equal(JSON.parse(recordText()), { ...JSON.parse(RECORD_1), version: 3 });
  equal(record.reader.name, "李雷");
});

Deno.test("of two predictions that differ, both are kept and the earlier counts", async () => {
  using _ = clockAt("2027-01-01");
  newRecord().add("prediction", question("p"), "early");
  const early = recordText();
  using _later = clockAt("2027-01-02");
  const record = newRecord();
  record.add("prediction", question("p"), "late");
  match(await importRecord(early, unasked), /Predictions that differ: 1\./);
  equal([answersIn(record), record.prediction(question("p"))?.answer], [["early", "late"], "early"]);
});

const REFUSED: [string, string, RegExp][] = [
  ["cut short", RECORD_1.slice(0, -20), /damaged/],
  ["with one bad entry", RECORD_1.replace('"3/8"', "0.375"), /damaged/],
  ["with no version", RECORD_1.replace('"version": 1,', ""), /damaged/],
  ["too large", RECORD_1.padEnd(MAX_BYTES + 1), /damaged/],
  ["of another course", RECORD_1.replace('"gated"', '"other"'), /another course/],
  ["from a later release", RECORD_1.replace('"version": 1', '"version": 4'), /newer version/],
];
for (const [name, text, told] of REFUSED) {
  Deno.test(`a record that is ${name} changes nothing`, async () => {
    newRecord();
    match(await importRecord(text, unasked), told);
    equal(Object.keys(localStorage), []);
  });
}

const PEOPLE: [Partial<Reader>, Partial<Reader>, boolean][] = [
  [{ student: "ab12", name: "Li" }, { student: "ＡＢ 12", name: "李雷" }, false],
  [{ student: "1", name: "Li" }, { student: "2", name: "Li" }, true],
  [{ name: "Li Lei" }, { student: "2", name: "li lei" }, false],
  [{ name: "韩梅梅" }, { name: "李雷" }, true],
  [{ name: "韩梅梅" }, {}, true],
  [{ name: "韩梅梅" }, { id: "here" }, false],
];
for (const [here, there, isAsked] of PEOPLE) {
  Deno.test(`${JSON.stringify(here)} is ${isAsked ? "" : "not "}asked about ${JSON.stringify(there)}`, async () => {
    const record = newRecord();
    record.reader = { id: "here", name: "", ...here };
    const text = JSON.stringify({ ...JSON.parse(RECORD_1), reader: { id: "there", name: "", ...there } });
    await importRecord(text, (words) => (ok(words.includes(here.name!)), Promise.resolve(false)));
    equal(record.entries.length, isAsked ? 0 : 4);
    await importRecord(text, () => Promise.resolve(true));
    equal([record.entries.length, record.reader.name], [4, here.name]);
  });
}
