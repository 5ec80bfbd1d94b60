// The page's line to the worker: one request at a time, where a newer one on a channel supersedes an older one.

import type { WorkerMessage } from "./worker.ts";

export type Status = "idle" | "booting" | "ready" | "failed";

type Reason = "superseded" | "stopped" | "failed";

/** Why a request has no reply. */
class Interrupted extends Error {
  constructor(readonly interruption: Reason, detail = "") {
    super(detail);
  }
}

/** Not `instanceof`: the shell and the app are bundled apart, so each has its own copy of the class. */
export function interruption(error: unknown): Reason | undefined {
  return (error as Interrupted).interruption;
}

interface Job {
  request: object;
  channel?: object;
  onProgress?: (share: number) => void;
  resolve(reply: unknown): void;
  reject(error: Interrupted): void;
}

// Past this, starting a new worker is likely to be quicker than waiting for a result that nobody wants.
const PATIENCE_MS = 3000;
// A live worker is idle when it is sent a request, and so says at once that it has begun.
const SILENCE_MS = 2000;
const PAINT_MS = 200;

/** Fires `status` whenever its status changes, and `begun` once the worker needs nothing more from this thread. */
export class Engine extends EventTarget {
  status: Status = "idle";
  failure = "";
  #worker?: Promise<Worker>;
  #queue: Job[] = [];
  #running?: Job;
  #abandon?: ReturnType<typeof setTimeout>;
  #silence?: ReturnType<typeof setTimeout>;

  constructor(private readonly launch: () => Promise<Worker>) {
    super();
    // Firefox freezes a page that is left, and a worker frozen while it compiles holds up those of the next page.
    addEventListener("pagehide", () => this.status === "booting" && this.#discard(new Interrupted("superseded")));
    addEventListener("pageshow", ({ persisted }) => persisted && this.status === "booting" && this.boot());
  }

  get isBusy(): boolean {
    return this.status === "booting" || Boolean(this.#running) || this.#queue.length > 0;
  }

  boot(): void {
    if (this.#worker) return;
    const launched = this.#worker = this.launch();
    const current = () => this.#worker === launched;
    launched.then((worker) => {
      worker.onmessage = ({ data }) => current() && this.#receive(data);
      worker.onerror = (event) => current() && this.#fail(event.message ?? "");
    }, (error) => current() && this.#fail(String(error)));
    this.#setStatus("booting");
  }

  ask<Reply>(request: object, channel?: object, onProgress?: Job["onProgress"]): Promise<Reply> {
    if (this.status === "failed") return Promise.reject(new Interrupted("failed", this.failure));
    if (channel) this.withdraw(channel);
    return new Promise((resolve, reject) => {
      this.#queue.push({ request, channel, onProgress, resolve, reject });
      this.boot();
      this.#next();
    });
  }

  /** Drop a channel's waiting requests, and its running one if that goes on for long. */
  withdraw(channel: object): void {
    this.#drop((job) => job.channel === channel, new Interrupted("superseded"));
    if (this.#running?.channel === channel) {
      this.#abandon ??= setTimeout(() => this.#replace(new Interrupted("superseded")), PATIENCE_MS);
    }
  }

  /** Interrupting Python needs headers that static hosts do not send, so stopping replaces the worker. */
  stop(channel: object): void {
    this.#drop((job) => job.channel === channel, new Interrupted("stopped"));
    if (this.#running) this.#replace(new Interrupted("stopped"));
  }

  #receive(message: WorkerMessage): void {
    clearTimeout(this.#silence);
    if ("fatal" in message) return this.#fail(message.fatal);
    if ("begun" in message) return void this.dispatchEvent(new Event("begun"));
    if ("progress" in message) return this.#running?.onProgress?.(message.progress);
    if ("ready" in message) this.#setStatus("ready");
    if ("reply" in message) {
      const job = this.#finish();
      job?.resolve(JSON.parse(message.reply));
      // Marking can wait until a lab's new view has been painted.
      if (job?.channel && !this.#queue[0]?.channel) return void setTimeout(() => this.#next(), PAINT_MS);
    }
    this.#next();
  }

  #next(): void {
    if (this.status !== "ready" || this.#running || !this.#queue.length) return;
    const job = this.#running = this.#queue.shift()!;
    this.#worker!.then((worker) => worker.postMessage(JSON.stringify(job.request)));
    this.#silence = setTimeout(() => this.#revive(), SILENCE_MS);
  }

  /** Browsers end a worker without telling its page. Its request goes to a new one, unless a newer has followed. */
  #revive(): void {
    if (!this.#abandon) this.#queue.unshift(this.#finish()!);
    this.#replace(new Interrupted("superseded"));
  }

  #finish(): Job | undefined {
    const job = this.#running;
    [this.#abandon, this.#silence].forEach(clearTimeout);
    this.#running = this.#abandon = undefined;
    return job;
  }

  #drop(chosen: (job: Job) => boolean, why: Interrupted): void {
    this.#queue.filter(chosen).forEach((job) => job.reject(why));
    this.#queue = this.#queue.filter((job) => !chosen(job));
  }

  #discard(why: Interrupted): void {
    this.#worker?.then((worker) => worker.terminate(), () => {});
    this.#worker = undefined;
    this.#finish()?.reject(why);
  }

  #replace(why: Interrupted): void {
    this.#discard(why);
    this.boot();
  }

  #fail(detail: string): void {
    const why = new Interrupted("failed", this.failure = detail);
    this.#discard(why);
    this.#drop(() => true, why);
    this.#setStatus("failed");
  }

  #setStatus(status: Status): void {
    this.status = status;
    this.dispatchEvent(new Event("status"));
  }
}
