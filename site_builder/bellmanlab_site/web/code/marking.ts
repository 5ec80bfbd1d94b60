// Mark a program. The page, the build's proof and `report` all do it here, so their verdicts agree.
//
// Each step is a task of its own, and the sandbox forgets one before the next. So a student's program never shares a
// Python with the reference, the marker or another program.

import type { Block } from "../draw/blocks.ts";
import type { Rich } from "../draw/rich.ts";
import type { Problem } from "../page/page.ts";
import type { Task } from "./guard.ts";
import type { Result, Sandbox } from "./sandbox.ts";

/** `questions/kinds/program.py` writes this. A hand-in has only public `cases`, and their `expected` results. */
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
  /** In `report`: what the student's program has in place of the author's names, and the files hidden from it. */
  for_student?: { modules: string[]; variants: string; values?: object; secret_files: string[] };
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
  /** The device gave out before the program had failed any case. It is neither right nor wrong. */
  undecided?: boolean;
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
// The two differ, so that the build finds a reference whose results depend on chance.
const [STUDENTS_SEED, AUTHORS_SEED] = [1, 2];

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

    const run = async (program: string, task: Partial<Task>, own?: object) => {
      const request = JSON.stringify({ ...shared, ...own, operation: "code.run", program, cases });
      const result = await this.sandbox.perform({ request, seconds: exercise.seconds, steps: exercise.steps, ...task });
      if (result.stopped === "reader") throw new Unmarked([], "reader");
      return result;
    };
    const authors = (program: string) =>
      this.#remember(making + program, async () => {
        const { reply, deviceGaveOut } = await run(program, { seed: AUTHORS_SEED });
        if (deviceGaveOut && program === reference) throw new Unmarked([], "time");
        return reply ?? "";
      });
    const expected = exercise.expected ?? await authors(reference!);
    const task = { steps, seed: STUDENTS_SEED, secretFiles: exercise.for_student?.secret_files };
    const { reply: given, stopped, deviceGaveOut } = await run(program, task, exercise.for_student);
    const judge = async (mistakes: string[]): Promise<Verdict> => {
      const outcome = { given, stopped, device_gave_out: deviceGaveOut };
      const request = { ...marking, ...shared, ...outcome, operation: "code.judge", cases, expected, mistakes };
      return JSON.parse(await this.#trusted(JSON.stringify(request)));
    };

    // A typical mistake may be an endless loop, so they are run only once a program has turned out to be wrong.
    const known = mistakes.map((mistake) => this.#remembered.get(making + mistake));
    if (known.every((reply) => reply !== undefined)) return await judge(known);
    const verdict = await judge([]);
    if (verdict.case === undefined || verdict.undecided) return verdict;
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
