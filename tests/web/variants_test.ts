// Which variant of an exercise is on screen.

import { askForAnother, wantedVariant } from "../../site_builder/bellmanlab_site/web/gate/variants.ts";
import { page } from "../../site_builder/bellmanlab_site/web/page/page.ts";
import { answer, equal, newRecord, question } from "./support.ts";

/** One part in variants with these keys. The student AB12 has the place 370 of 997, by the shared cases. */
function variantsWith(keys: string[], handIn = false) {
  const all = keys.map((key, place) =>
    handIn ? { seen: { named: key, ordered: key }, place } : { key, variant: { r: key + place }, place }
  );
  return all.map((version) => [question("a", { handIn, versions: [version], all, variants: ["hw", "a", all.length] })]);
}

function student() {
  const record = newRecord();
  record.reader = { id: "r", name: "", student: "AB12" };
  return record;
}

const MANY = Array.from({ length: 997 }, (_, place) => `K${place}`);

Deno.test("practice starts with the student's own, and stays with the one that was answered", () => {
  const [record, variants] = [student(), variantsWith(MANY)];
  equal(wantedVariant(page.record, "hw", "a", variants), 370);
  answer(record, variants[5][0], "1");
  equal(wantedVariant(page.record, "hw", "a", variants), 5);
});

Deno.test("a hand-in is the student's own, whatever they saved under a mistyped number", () => {
  const [record, variants] = [student(), variantsWith(MANY, true)];
  answer(record, variants[370][0], "right");
  record.reader = { ...record.reader, student: "007" };
  equal(wantedVariant(record, "hw", "a", variants), 437);
  answer(record, variants[437][0], "stray");
  record.reader = { ...record.reader, student: "ab12" };
  askForAnother(record, "hw", "a", variants, 370);
  equal([wantedVariant(record, "hw", "a", variants), record.counted("attempt", variants[370][0])?.answer], [
    370,
    "right",
  ]);
});

Deno.test("a student keeps the numbers that they have answered when the list is reordered", () => {
  const record = student();
  answer(record, variantsWith(MANY, true)[370][0], "1");
  equal(wantedVariant(record, "hw", "a", variantsWith(MANY.toReversed(), true)), 996 - 370);
});

Deno.test("another has another answer, and has not been tried while any is left", () => {
  const [record, variants] = [student(), variantsWith(["K", "K", "L", "M"])];
  const after = (
    place: number,
  ) => (askForAnother(page.record, "hw", "a", variants, place), wantedVariant(page.record, "hw", "a", variants));
  equal([after(0), after(3)], [2, 0]);
  answer(record, variants[2][0], "1");
  equal(after(0), 3);
  answer(record, variants[3][0], "1");
  equal(after(0), 2);
});

Deno.test("the one that was asked for is forgotten when its place has other values", () => {
  const [record, variants] = [student(), variantsWith(["K", "L", "M"])];
  answer(record, variants[0][0], "1");
  askForAnother(page.record, "hw", "a", variants, 0);
  equal([
    wantedVariant(page.record, "hw", "a", variants),
    wantedVariant(page.record, "hw", "a", variantsWith(["K", "X", "M"])),
  ], [1, 0]);
});

Deno.test("an answer from before there were variants brings up the one with its key", () => {
  answer(student(), question("a", { versions: [{ key: "M" }] }), "1");
  equal(wantedVariant(page.record, "hw", "a", variantsWith(["K", "L", "M"])), 2);
});
