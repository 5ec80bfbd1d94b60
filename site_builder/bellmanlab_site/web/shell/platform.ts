// The learning platform that has launched this page as a SCORM 1.2 unit. docs/scorm.md says how Moodle behaves.

import { type Api, Delivery, type Values } from "./delivery.ts";

/** How much suspend data to offer: what Moodle keeps by default, and then what every platform must keep. */
const ROOMS = [64_000, 4096];
const SUSPENDED = "cmi.suspend_data";
/** The suspend data begins with the attempt's id. That of release 0.2.0 does not. */
const ATTEMPT = /^2(\w{8})/;

/** The platform's object in a window or one of its parents. A parent of another origin is passed over. */
function apiAbove(start: Window | null | undefined): Api | undefined {
  for (let frame = start; frame; frame = frame.parent === frame ? null : frame.parent) {
    try {
      const { API } = frame as { API?: Api };
      if (API) return API;
    } catch {
      // Its own parent may still be the platform.
    }
  }
}

const newAttempt = () => crypto.getRandomValues(new Uint32Array(1))[0].toString(16).padStart(8, "0");

export class Platform {
  /** False in a preview or a review. Moodle would store those too, so it is then told nothing, not even of the end. */
  readonly isRecording: boolean;
  /** What an earlier session gave to `save`. */
  readonly suspended: string;
  /** Starts the keys of the browser's store. Students share computers, and each attempt must start blank. */
  readonly scope: string;
  readonly delivery: Delivery;
  #head: string;
  #rooms = [...ROOMS];

  private constructor(private readonly api: Api) {
    this.isRecording = !["browse", "review"].includes(this.get("cmi.core.lesson_mode"));
    this.delivery = new Delivery(api);
    const data = this.get(SUSPENDED);
    const attempt = data ? ATTEMPT.exec(data)?.[1] : newAttempt();
    this.#head = attempt ? `2${attempt}` : "";
    this.suspended = data.slice(this.#head.length);
    const student = encodeURIComponent(this.get("cmi.core.student_id"));
    this.scope = attempt ? `bellmanlab-attempt/${student}/${attempt}/` : `bellmanlab-for/${student}/`;
  }

  /** Begin the session, if there is a platform. It cannot be begun twice, so the package is a single document. */
  static connect(): Platform | undefined {
    const api = apiAbove(self) ?? apiAbove(opener) ?? apiAbove(top?.opener);
    if (!api) return undefined;
    api.LMSInitialize("");
    const platform = new Platform(api);
    if (platform.isRecording) platform.#begin();
    return platform;
  }

  get(name: string): string {
    return String(this.api.LMSGetValue(name) ?? "");
  }

  /** Return what `fitted` makes for the most room that the platform takes. Only trying shows how much that is. */
  fit<Fitted extends { text: string }>(fitted: (room: number) => Fitted): Fitted {
    const result = fitted(this.#rooms[0] - this.#head.length - 1); // Its stand-in is one character longer.
    const data = this.#head + result.text;
    if (this.#rooms.length === 1 || data.length < this.#rooms[1]) return result;
    this.api.LMSSetValue(SUSPENDED, data);
    if (this.get(SUSPENDED) === data) return result;
    this.#rooms.shift();
    return this.fit(fitted);
  }

  save(suspended: string, values: Values): void {
    this.delivery.send({ [SUSPENDED]: this.#head + suspended, ...values });
  }

  #begin(): void {
    // A session that ends as "not attempted" is turned into "completed", and later ones earn nothing.
    const isFirst = ["not attempted", ""].includes(this.get("cmi.core.lesson_status"));
    this.save(this.suspended, { "cmi.core.exit": "suspend", ...isFirst && { "cmi.core.lesson_status": "incomplete" } });
    addEventListener("pagehide", () => this.delivery.finish());
  }
}
