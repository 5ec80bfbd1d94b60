// Mark a program. The page, the build's proof and `report` all do it here, so their verdicts agree.
//
// Each step is a task of its own, and the sandbox forgets one before the next. So a student's program never shares a
// Python with the reference, the marker or another program.

import type { Block } from "../draw/blocks.ts";
import type { Rich } from "../draw/rich.ts";
import type { Problem } from "../page/page.ts";
import type { Result, Sandbox } from "./sandbox.ts";

/** `course/kinds/program.py` writes this. A hand-in has only public `cases`, and their `expected` results. */
export interface Exercise {
  language: string;
  model: object | null;
  function: string;
  modules: string[];
  variants?: string;
  variant?: number;
  values?: object;
  cases: string;
  reference?: string;
  expected?: string;
  mistakes: string[];
  open_ended?: boolean;
  seconds: number;
  steps: number;
}

/** `programs/failures.py` writes this. */
export interface Failure {
  kind: string;
  line: number | null;
  advice: string;
  message: string;
}

/** `programs/exercises.py` writes this. */
export interface Verdict {
  correct: boolean;
  passed: number;
  total: number;
  mistake?: number | null;
  failure?: Failure | null;
  printed?: string;
  case?: number;
  arguments?: [string, string][];
  models?: Block[];
  returned?: string;
  expected?: string;
  manyAreRight?: boolean;
  remark?: Rich;
  blocks?: Block[];
}

/** The author's part of an exercise did not work, or the reader stopped the check. There is no verdict. */
export class Unmarked extends Error {
  constructor(readonly problems: Problem[], readonly stopped?: Result["stopped"]) {
    super(stopped);
  }
}

const MAX_REMEMBERED = 2000;

export class Marker {
  /** The replies about an author's own code, which are the same for every program. */
  #remembered = new Map<string, string>();

  constructor(private readonly sandbox: Sandbox) {}

  /** The build gives the reference fewer `steps` than a student has. */
  async mark(exercise: Exercise, program: string, steps = exercise.steps): Promise<Verdict> {
    const { language, model, modules, variants, variant, values, function: name, reference, mistakes, ...marking } =
      exercise;
    const shared = { language, model, modules, variants, variant, values, function: name };
    const making = JSON.stringify({ ...shared, operation: "code.cases", expression: exercise.cases });
    const { cases } = JSON.parse(await this.#remember(making, () => this.#trusted(making)));

    const run = async (program: string, steps = exercise.steps) => {
      const request = JSON.stringify({ ...shared, operation: "code.run", program, cases });
      const result = await this.sandbox.perform({ request, seconds: exercise.seconds, steps });
      if (result.stopped === "reader") throw new Unmarked([], "reader");
      return result;
    };
    const authors = (program: string) => this.#remember(making + program, async () => (await run(program)).reply ?? "");
    const expected = exercise.expected ?? await authors(reference!);
    const { reply: given, stopped } = await run(program, steps);
    const judge = async (mistakes: string[]): Promise<Verdict> => {
      const request = { ...marking, ...shared, operation: "code.judge", cases, given, stopped, expected, mistakes };
      return JSON.parse(await this.#trusted(JSON.stringify(request)));
    };

    // A typical mistake may be an endless loop, so they are run only once a program has turned out to be wrong.
    const known = mistakes.map((mistake) => this.#remembered.get(making + mistake));
    if (known.every((reply) => reply !== undefined)) return await judge(known);
    const verdict = await judge([]);
    if (verdict.case === undefined) return verdict;
    const replies = [];
    for (const mistake of mistakes) replies.push(await authors(mistake));
    return await judge(replies);
  }

  async #trusted(request: string): Promise<string> {
    const { reply, stopped } = await this.sandbox.perform({ request });
    const problems = reply && JSON.parse(reply).problems;
    if (!reply || problems) throw new Unmarked(problems || [], stopped);
    return reply;
  }

  async #remember(key: string, compute: () => Promise<string>): Promise<string> {
    const reply = this.#remembered.get(key) ?? await compute();
    this.#remembered.delete(key);
    this.#remembered.set(key, reply);
    if (this.#remembered.size > MAX_REMEMBERED) this.#remembered.delete(this.#remembered.keys().next().value!);
    return reply;
  }
}
