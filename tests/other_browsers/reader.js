// What the tests' scripts do a reader's work with.
const find = (selector) => document.querySelector(selector);
const pause = () => new Promise((resume) => setTimeout(resume, 50));
const until = async (condition) => {
  for (let tries = 0; !(typeof condition === "string" ? find(condition) : condition()); tries++) {
    if (tries > 1800 || find("[state=error]")) throw new Error(`never: ${condition} ${find("[state=error]")?.innerText}`);
    await pause();
  }
};
const type = (field, text) => {
  field.value = text;
  for (const event of ["input", "change"]) field.dispatchEvent(new Event(event, { bubbles: true }));
};
const topOf = (selector) => Math.round(find(selector).getBoundingClientRect().top);
/** Commits each open prediction, and gives the lab's state before each. */
const unlock = () =>
  [...document.querySelectorAll("bl-predict:not([state=committed], [state=marked])")].map((prediction) => {
    const state = find("bl-lab").getAttribute("state");
    prediction.querySelector("input").click();
    prediction.querySelector("[data-commit]").click();
    return state;
  });
await until(".page[data-started]");
