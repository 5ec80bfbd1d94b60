// Which variant of an exercise is on screen.

import { askForAnother, wantedVariant } from "../../site_builder/bellmanlab_site/web/gate/variants.ts";
import { page } from "../../site_builder/bellmanlab_site/web/page/page.ts";
import { answer, equal, newRecord, question } from "./support.ts";

/** One part in variants with these keys. The student AB12 has the place 370 of 997, by the shared cases. */
function variantsWith(keys: string[], handIn = false) {
  return keys.map((key, place) => [question("a", { handIn, versions: [{ key, variant: { r: key + place }, place }] })]);
}

function student() {
  const record = newRecord();
  record.reader = { id: "r", name: "", student: "AB12" };
  page.name = "hw";
  return record;
}

const MANY = Array.from({ length: 997 }, (_, place) => `K${place}`);

Deno.test("practice starts with the student's own, and stays with the one that was answered", () => {
  const [record, variants] = [student(), variantsWith(MANY)];
  equal(wantedVariant("a", variants), 370);
  answer(record, variants[5][0], "1");
  equal(wantedVariant("a", variants), 5);
});

Deno.test("a hand-in is always the student's own", () => {
  const [record, variants] = [student(), variantsWith(MANY, true)];
  answer(record, variants[5][0], "1");
  askForAnother("a", variants, 5);
  equal(wantedVariant("a", variants), 370);
});

Deno.test("another has another answer, and has not been tried while any is left", () => {
  const [record, variants] = [student(), variantsWith(["K", "K", "L", "M"])];
  const after = (place: number) => (askForAnother("a", variants, place), wantedVariant("a", variants));
  equal([after(0), after(3)], [2, 0]);
  answer(record, variants[2][0], "1");
  equal(after(0), 3);
  answer(record, variants[3][0], "1");
  equal(after(0), 2);
});

Deno.test("the one that was asked for is forgotten when its place has other values", () => {
  const [record, variants] = [student(), variantsWith(["K", "L", "M"])];
  answer(record, variants[0][0], "1");
  askForAnother("a", variants, 0);
  equal([wantedVariant("a", variants), wantedVariant("a", variantsWith(["K", "X", "M"]))], [1, 0]);
});

Deno.test("an answer from before there were variants brings up the one with its key", () => {
  answer(student(), question("a", { versions: [{ key: "M" }] }), "1");
  equal(wantedVariant("a", variantsWith(["K", "L", "M"])), 2);
});
