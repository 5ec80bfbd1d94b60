// A SCORM 1.2 platform with Moodle's rules. It keeps only what is committed, and notes each call that it refuses.

const text = (limit) => new RegExp(`^[\\u0000-\\uFFFF]{0,${limit}}$`);
const score = { test: (value) => /^\d{1,3}(\.\d*)?$/.test(value) && value <= 100 };
const WRITABLE = {
  "cmi.suspend_data": text(4096),
  "cmi.core.lesson_status": /^(passed|completed|failed|incomplete|browsed)$/,
  "cmi.core.exit": /^(time-out|suspend|logout|)$/,
  "cmi.core.session_time": /^\d{2,4}:\d\d:\d\d(\.\d\d?)?$/,
  "cmi.core.score.raw": score,
  "cmi.core.score.min": score,
  "cmi.core.score.max": score,
  "cmi.interactions.n.id": /^[!-~]{0,255}$/,
  "cmi.interactions.n.type": /^(true-false|choice|fill-in|matching|performance|sequencing|likert|numeric)$/,
  "cmi.interactions.n.student_response": text(255),
  "cmi.interactions.n.result": /^(correct|wrong|unanticipated|neutral)$/,
};

globalThis.strictPlatform = (stored) => {
  const isReview = stored["cmi.core.lesson_status"] === "completed";
  const values = { "cmi.core.lesson_status": "not attempted", "cmi.interactions._count": "0", ...stored };
  values["cmi.core.lesson_mode"] = isReview ? "review" : "normal";
  let state = "new";
  const refuse = (why) => (API.refused.push(why), "false");
  const commit = () => (isReview || Object.assign(API.committed, values), "true");
  const API = {
    refused: [],
    committed: { ...stored },
    LMSInitialize: () => state === "new" ? (state = "open", "true") : refuse("begun twice"),
    LMSGetValue: (name) => state === "open" ? values[name] ?? "" : refuse(`read ${name} while shut`),
    LMSSetValue(name, value) {
      const [, place] = /\.(\d+)\./.exec(name) ?? [];
      const count = Number(values["cmi.interactions._count"]);
      const fits = typeof value === "string" && WRITABLE[name.replace(/\.\d+\./, ".n.")]?.test(value);
      if (state !== "open" || !fits || place > count) return refuse(`${name} = ${value}`);
      if (Number(place) === count) values["cmi.interactions._count"] = String(count + 1);
      values[name] = value;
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
