// The learning platform that has launched this page as a SCORM 1.2 unit.

interface Api {
  LMSInitialize(nothing: ""): string;
  LMSGetValue(name: string): string;
  LMSSetValue(name: string, value: string): string;
  LMSCommit(nothing: ""): string;
  LMSFinish(nothing: ""): string;
}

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

function timespan(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  return [seconds / 3600, seconds / 60 % 60, seconds % 60].map((part) => `${Math.floor(part)}`.padStart(2, "0")).join(
    ":",
  );
}

export class Platform {
  #isOpen = true;

  private constructor(private readonly api: Api) {}

  /** Begin the session, if there is a platform. It cannot be begun twice, so the package is a single document. */
  static connect(): Platform | undefined {
    const api = apiAbove(self) ?? apiAbove(opener) ?? apiAbove(top?.opener);
    if (!api) return undefined;
    api.LMSInitialize("");
    const platform = new Platform(api);
    // A session that ends as "not attempted" is turned into "completed", and later ones earn nothing.
    const isFirst = ["not attempted", ""].includes(platform.get("cmi.core.lesson_status"));
    platform.save({ "cmi.core.exit": "suspend", ...isFirst && { "cmi.core.lesson_status": "incomplete" } });
    addEventListener("pagehide", () => platform.#finish());
    return platform;
  }

  get(name: string): string {
    return String(this.api.LMSGetValue(name) ?? "");
  }

  /** Set these and commit at once, since Chromium blocks a commit as the page closes. Returns whether all was taken. */
  save(values: Record<string, string>): boolean {
    if (!this.#isOpen) return false;
    const all = Object.entries({ ...values, "cmi.core.session_time": timespan(performance.now()) });
    const replies = [...all.map(([name, value]) => this.api.LMSSetValue(name, value)), this.api.LMSCommit("")];
    return replies.every((reply) => String(reply) === "true");
  }

  #finish(): void {
    if (!this.#isOpen) return;
    this.save({});
    this.#isOpen = false;
    this.api.LMSFinish("");
  }
}
