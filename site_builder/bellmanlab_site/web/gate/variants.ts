// Which variant of an exercise a reader gets.

import { page } from "../page/page.ts";
import { ownVariant, type Question, type Version } from "../record/rules.ts";

/** For each variant, the exercise's parts as the record knows them. */
type Variants = Question[][];

const keysOf = (parts: Question[]) => parts.map((part) => part.versions[0].key).join();
const parametersOf = (parts: Question[]): Version["variant"] => parts[0]?.versions[0].variant;

function lastAnswered(parts: Question[]): number {
  return Math.max(0, ...parts.flatMap((part) => page.record.answers("attempt", part).map(({ at }) => Date.parse(at))));
}

/** In a hand-in, the student's own. In practice, the one last asked for or answered, or else their own. */
export function wantedVariant(exercise: string, variants: Variants): number {
  const own = ownVariant(page.record.owner, page.name, exercise, variants.length);
  if (variants[0][0]?.handIn) return own;
  const asked = page.record.note<{ place: number; parameters?: object }>(["variant", page.name, exercise]);
  const isThatOne = (parts?: Question[]) =>
    parts && JSON.stringify(parametersOf(parts)) === JSON.stringify(asked?.parameters);
  if (asked && isThatOne(variants[asked.place])) return asked.place;
  const times = variants.map(lastAnswered);
  const latest = Math.max(...times);
  if (!latest) return own;
  // An answer from before the exercise had variants fits all those with its key. The one that most answers fit is it.
  const isAnswered = (part: Question) => page.record.answers("attempt", part).length > 0;
  const fits = variants.map((parts, place) => times[place] === latest ? parts.filter(isAnswered).length : 0);
  return fits.indexOf(Math.max(...fits));
}

/** Move on to a variant with another answer: one not yet tried, if any is left. */
export function askForAnother(exercise: string, variants: Variants, present: number): void {
  const others = variants.slice(1).map((_, step) => (present + 1 + step) % variants.length);
  const different = others.filter((place) => keysOf(variants[place]) !== keysOf(variants[present]));
  const pool = different.length ? different : others;
  const place = pool.find((each) => !lastAnswered(variants[each])) ?? pool[0];
  page.record.setNote(["variant", page.name, exercise], { place, parameters: parametersOf(variants[place]) });
}
