// The page's half of the record's rules. tests/site/test_record_rules.py runs the report's half on the same cases.

import { upgraded } from "../../site_builder/bellmanlab_site/web/record/format_1.ts";
import * as rules from "../../site_builder/bellmanlab_site/web/record/rules.ts";
import { equal } from "./support.ts";

const CASES = JSON.parse(Deno.readTextFileSync(new URL("../reference/record-rules.json", import.meta.url)));
const entryWith = (fields: object): rules.Entry => ({ ...CASES.entry, ...fields });
const questionWith = (fields?: object): rules.Question => ({ ...CASES.question, ...fields });

for (const { name, entry, without, valid } of CASES.entries) {
  Deno.test(`what is an entry: ${name}`, () => {
    const fields = Object.entries(entryWith(entry)).filter(([field]) => field !== without);
    equal(rules.isEntry(Object.fromEntries(fields)), valid);
  });
}

for (const { name, reader, valid } of CASES.readers) {
  Deno.test(`what is a reader: ${name}`, () => equal(rules.isReader(reader), valid));
}

for (const { name, entry, question, takes = "attempt", places } of CASES.answered) {
  Deno.test(`which variants an entry answers: ${name}`, () => {
    const asked = questionWith(question);
    equal(rules.answeredVersions(entryWith(entry), takes, asked).map((each) => asked.versions.indexOf(each)), places);
  });
}

for (const { name, then, now, replaced } of CASES.replaced) {
  Deno.test(`whether a number has been replaced: ${name}`, () => equal(rules.hasOtherNumbers(then, now), replaced));
}

for (const { name, entries, question, foreign = [], lessonHandedIn, id } of CASES.counted) {
  Deno.test(`which answer counts: ${name}`, () => {
    const [ordered, isOwn] = [rules.inOrder(entries.map(entryWith)), (each: rules.Entry) => !foreign.includes(each.id)];
    equal(rules.countedAmong(ordered, questionWith(question), isOwn, lessonHandedIn)?.id ?? null, id);
  });
}

for (const { name, entry, key, option } of CASES.upgraded) {
  Deno.test(`what an entry of format 1 stood for: ${name}`, () => {
    const now = upgraded(entryWith(entry), CASES.wordings);
    equal([now.key ?? "", now.option ?? ""], [key, option]);
  });
}

for (const { name, of: [owner, lesson, exercise, count], place } of CASES.variants) {
  Deno.test(`which variant a student gets: ${name}`, () =>
    equal(rules.ownVariant(owner, lesson, exercise, count), place));
}
