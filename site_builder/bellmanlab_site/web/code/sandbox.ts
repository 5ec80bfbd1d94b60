// The line to a worker that runs readers' code, one task at a time. A worker that hangs or breaks is replaced.

import type { WorkerMessage } from "../shell/worker.ts";
import type { Task } from "./guard.ts";

/** A reply, or why there is none. */
export interface Result {
  reply?: string;
  stopped?: "time" | "crash" | "reader";
  /** The next task will meet a new Python. */
  restarted: boolean;
  /** The task met a limit of this device: its clock, its stack or its memory. On another it might have gone on. */
  deviceGaveOut?: boolean;
}

/** Python did not start. The program is not to blame. */
export class Unavailable extends Error {}

// A program cannot stop by itself, or send news, while a single call in C goes on. It may be silent for this much
// longer than its allowance.
const GRACE_SECONDS = 3;
const AUTHORS_SECONDS = 120;

export class Sandbox {
  #worker?: Promise<Worker>;
  #last: Promise<unknown> = Promise.resolve();
  #interrupt?: () => void;

  constructor(private readonly launch: () => Promise<Worker>) {}

  /** Start Python, if it has not been. */
  boot(): Promise<Worker> {
    return this.#worker ??= this.launch().then((worker) =>
      new Promise<Worker>((resolve, reject) => {
        const fail = (why: string) => {
          worker.terminate();
          reject(why);
        };
        worker.onerror = (event) => fail(event.message ?? "");
        worker.onmessage = ({ data }: MessageEvent<WorkerMessage>) => {
          if ("fatal" in data) fail(data.fatal);
          if ("ready" in data) resolve(worker);
        };
      })
    ).catch((error) => {
      this.#worker = undefined;
      throw new Unavailable(String(error));
    });
  }

  perform(task: Task): Promise<Result> {
    const result = this.#last.then(() => this.#exchange(task));
    this.#last = result.catch(() => {});
    return result;
  }

  /** End the worker, with whatever it is running. */
  close(): void {
    this.#interrupt?.();
    this.#discard();
  }

  #discard(): void {
    this.#worker?.then((worker) => worker.terminate(), () => {});
    this.#worker = undefined;
  }

  async #exchange(task: Task): Promise<Result> {
    const interrupted = new Promise<undefined>((resolve) => this.#interrupt = () => resolve(undefined));
    const worker = await Promise.race([this.boot(), interrupted]);
    if (!worker) return { stopped: "reader", restarted: true };
    let [spent, deviceGaveOut] = [false, false];
    let timer: ReturnType<typeof setTimeout> | undefined;
    const result = await new Promise<Omit<Result, "restarted">>((resolve) => {
      const seconds = (task.seconds ?? AUTHORS_SECONDS) + GRACE_SECONDS;
      const wait = () => {
        clearTimeout(timer);
        timer = setTimeout(() => resolve({ stopped: "time" }), seconds * 1000);
      };
      wait();
      this.#interrupt = () => resolve({ stopped: "reader" });
      worker.onerror = (event) => {
        event.preventDefault();
        resolve({ stopped: "crash" });
      };
      worker.onmessage = ({ data }: MessageEvent<WorkerMessage>) => {
        if ("spent" in data) spent = true;
        if ("deviceGaveOut" in data) deviceGaveOut = true;
        if ("working" in data && task.seconds) wait();
        if ("fatal" in data) resolve({ stopped: "crash" });
        if ("reply" in data) resolve(data.reply ? { reply: String(data.reply) } : { stopped: "crash" });
      };
      worker.postMessage(task);
    });
    clearTimeout(timer);
    this.#interrupt = undefined;
    const restarted = spent || Boolean(result.stopped);
    if (restarted) this.#discard();
    return { ...result, restarted, deviceGaveOut: deviceGaveOut || result.stopped === "time" };
  }
}
