// A SCORM 1.2 platform that behaves as Moodle 4.5 does, and notes each call that it refuses.
// docs/scorm.md lists what has been seen in Moodle itself.

const text = (limit) => ({ test: (value) => value.length <= limit });
const score = { test: (value) => /^\d{1,3}(\.\d*)?$/.test(value) && value <= 100 };
const writable = (isStandard) => ({
  "cmi.suspend_data": text(isStandard ? 4096 : 64000),
  "cmi.core.lesson_status": /^(passed|completed|failed|incomplete|browsed)$/,
  "cmi.core.exit": /^(time-out|suspend|logout|)$/,
  "cmi.core.session_time": /^\d{2,4}:\d\d:\d\d(\.\d\d?)?$/,
  "cmi.core.score.raw": score,
  "cmi.core.score.min": score,
  "cmi.core.score.max": score,
  "cmi.interactions.n.id": /^[!-~]{0,255}$/,
  "cmi.interactions.n.type": /^(true-false|choice|fill-in|matching|performance|sequencing|likert|numeric)$/,
  "cmi.interactions.n.student_response": text(isStandard ? 255 : 64000),
  "cmi.interactions.n.result": /^(correct|wrong|unanticipated|neutral)$/,
});

/** The grade book's entry for an attempt: any score makes one, and so does completing with none. */
globalThis.gradeOf = (stored) =>
  stored["cmi.core.score.raw"] ?? (stored["cmi.core.lesson_status"] === "completed" ? "0" : undefined);

/**
 * Launch an attempt of which the server holds `stored`. `isPreview` is the student's Preview button, and `isStandard`
 * the administrator's "SCORM standards mode". Set `API.server` to "unreachable" or "failing" to lose commits.
 */
globalThis.strictPlatform = (stored, { isPreview = false, isStandard = false } = {}) => {
  const status = stored["cmi.core.lesson_status"];
  const values = {
    "cmi.core.lesson_status": "not attempted",
    ...stored,
    "cmi.core.lesson_mode": isPreview ? "browse" : status === "completed" ? "review" : "normal",
    "cmi.core.entry": !status ? "ab-initio" : stored["cmi.core.exit"] === "suspend" ? "resume" : "",
    "cmi.interactions._count": String(Object.keys(stored).filter((name) => /\.\d+\.id$/.test(name)).length),
  };
  const sent = { ...values };
  const formatOf = (name) => writable(isStandard)[name.replace(/\.\d+\./, ".n.")];
  let state = "new";
  const refuse = (why) => (API.refused.push(why), "false");

  /** Every mode stores. A value is sent only when it has changed, whether or not it arrived the last time. */
  function commit() {
    const changed = Object.entries(values).filter(([name, value]) => formatOf(name) && sent[name] !== value);
    for (const [, value] of changed) encodeURIComponent(value); // It throws at half of a surrogate pair.
    Object.assign(sent, values);
    API.commits++;
    if (API.server === "working") Object.assign(API.committed, Object.fromEntries(changed));
    return String(API.server !== "failing");
  }

  const API = {
    server: "working",
    refused: [],
    commits: 0,
    committed: { ...stored },
    LMSInitialize: () => state === "new" ? (state = "open", "true") : refuse("begun twice"),
    LMSGetValue: (name) => state === "open" ? values[name] ?? "" : refuse(`read ${name} while shut`),
    LMSSetValue(name, value) {
      const [, place] = /\.(\d+)\./.exec(name) ?? [];
      const count = Number(values["cmi.interactions._count"]);
      const fits = typeof value === "string" && formatOf(name)?.test(value);
      if (state !== "open" || !fits || place > count) return refuse(name);
      if (Number(place) === count) values["cmi.interactions._count"] = String(count + 1);
      values[name] = formatOf(name) === score ? String(Number(value)) : value;
      return "true";
    },
    LMSCommit: () => state === "open" ? commit() : refuse("committed while shut"),
    LMSFinish() {
      if (state !== "open") return refuse("finished while shut");
      if (values["cmi.core.lesson_status"] === "not attempted") values["cmi.core.lesson_status"] = "completed";
      state = "finished";
      return commit();
    },
  };
  return API;
};
