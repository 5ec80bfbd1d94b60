// Get values to a learning platform's server, over a network that may be down.
//
// Moodle says that a commit has worked even when it could not reach its server, and it never sends an unchanged value
// again. So each commit is followed by a request of our own to the server. If either fails, the values are sent again
// later, each after a stand-in that makes it a change.

export interface Api {
  LMSInitialize(nothing: ""): string;
  LMSGetValue(name: string): string;
  LMSSetValue(name: string, value: string): string;
  LMSCommit(nothing: ""): string;
  LMSFinish(nothing: ""): string;
}

export type Values = Record<string, string>;

const RETRY_MS = 10_000;

const otherText = (text: string) => text.endsWith("~") ? text.slice(0, -1) : `${text.slice(0, 254)}~`;

/** By the last part of a field's name: a valid value that differs, and does little harm if it is the last to arrive. */
const STAND_INS: Record<string, (value: string) => string> = {
  suspend_data: (data) => `${data}~`,
  lesson_status: (status) => status === "incomplete" ? "browsed" : "incomplete",
  raw: (score) => Math.abs(Number(score) - 0.01).toFixed(2),
  id: otherText,
  type: () => "performance",
  student_response: (answer) => answer ? "" : "~",
  result: () => "unanticipated",
};

function standInsFor(values: Values): Values {
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, STAND_INS[name.split(".").at(-1)!]?.(value) ?? value]),
  );
}

function timespan(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  return [seconds / 3600, seconds / 60 % 60, seconds % 60].map((part) => `${Math.floor(part)}`.padStart(2, "0")).join(
    ":",
  );
}

/** Whether the server of this page answers at all. */
function isReachable(): Promise<boolean> {
  const request = { method: "HEAD", cache: "no-store", redirect: "manual" } as const;
  return fetch("", { ...request, signal: AbortSignal.timeout(RETRY_MS) }).then(() => true, () => false);
}

/** Fires `change` when `isBehind` may have changed. */
export class Delivery extends EventTarget {
  /** Whether the server may have missed a commit. */
  isBehind = false;
  #latest: Values = {};
  #unconfirmed: Values = {};
  #sendings = 0;
  #timer?: ReturnType<typeof setTimeout>;
  #isOpen = true;

  constructor(private readonly api: Api) {
    super();
    addEventListener("online", () => this.#retry());
  }

  /** Commit what is new at once, since Chromium blocks a commit as the page closes. */
  send(values: Values): void {
    const changed = Object.entries(values).filter(([name, value]) => this.#latest[name] !== value);
    if (!this.#isOpen || !changed.length) return;
    for (const [name, value] of changed) this.#latest[name] = this.#unconfirmed[name] = value;
    this.#deliver();
  }

  finish(): void {
    if (!this.#isOpen) return;
    this.#isOpen = false;
    clearTimeout(this.#timer);
    this.#commitUnconfirmed();
    this.api.LMSFinish("");
  }

  #commit(values: Values): boolean {
    const all = Object.entries({ ...values, "cmi.core.session_time": timespan(performance.now()) });
    try {
      const replies = [...all.map(([name, value]) => this.api.LMSSetValue(name, value)), this.api.LMSCommit("")];
      return replies.every((reply) => String(reply) === "true");
    } catch {
      return false; // The platform's own script has failed, and the student must hear of it.
    }
  }

  #commitUnconfirmed(): boolean {
    if (this.isBehind) this.#commit(standInsFor(this.#unconfirmed));
    return this.#commit(this.#unconfirmed);
  }

  async #deliver(): Promise<void> {
    const sending = ++this.#sendings;
    if (!this.#commitUnconfirmed() || !await isReachable()) return this.#note(true);
    if (sending !== this.#sendings) return;
    this.#unconfirmed = {};
    this.#note(false);
  }

  #note(isBehind: boolean): void {
    this.isBehind = isBehind;
    clearTimeout(this.#timer);
    if (isBehind && this.#isOpen) this.#timer = setTimeout(() => this.#retry(), RETRY_MS);
    this.dispatchEvent(new Event("change"));
  }

  /** Ask first, since a commit stops the page until it fails. */
  async #retry(): Promise<void> {
    if (!this.isBehind) return;
    if (await isReachable() && this.#isOpen) await this.#deliver();
    else this.#note(this.isBehind);
  }
}
