"""A long session at the controls."""

from fractions import Fraction

CHANGES = """async ([count, seed]) => {
  const lab = document.querySelector("bl-lab");
  const random = limit => (seed = seed * 48271 % 2147483647) % limit;
  const settled = () => new Promise(done => {
    const check = () => lab.getAttribute("state") !== "busy" && (watcher.disconnect(), done());
    const watcher = new MutationObserver(check);
    watcher.observe(lab, {attributeFilter: ["state"]});
    check();
  });
  for (let change = 0; change < count; change++) {
    const choices = [["gamma", random(1000) + "/1000"], ["rounds", random(30)], ["v0.camp", random(50) - 25]];
    const [name, value] = choices[random(3)];
    const field = lab.querySelector(`[name="${name}"]`);
    field.value = value;
    field.dispatchEvent(new Event("input"));
    const tabs = lab.querySelectorAll("[data-view]");
    if (!random(20)) tabs[random(tabs.length)].click();
    if (!random(3)) await settled();
  }
  await settled();
}"""
GROWTH = {"nodes": 1.07, "script": 1.07, "python": 1.1}
KEEP_MEMORY = """
const instantiate = WebAssembly.instantiate;
WebAssembly.instantiate = (module, imports) => instantiate(module, imports).then(instance => {
  self.memory ??= instance.exports?.memory ?? imports?.env?.memory;
  return instance;
});
"""


def test_300_changes_leave_memory_flat_and_the_last_result_right(visit, site):
    with visit(site) as reader:
        reader.begin_workers_with(KEEP_MEMORY, site)
        page = reader.open("en/bellman").unlock().page
        inspector = reader.context.new_cdp_session(page)

        def memory():
            reader.show("rounds").set({"gamma": "4/5", "rounds": 12, "v0.camp": 0})
            inspector.send("HeapProfiler.collectGarbage")
            return {
                "script": inspector.send("Runtime.getHeapUsage")["usedSize"],
                "nodes": inspector.send("Memory.getDOMCounters")["nodes"],
                "python": page.workers[0].evaluate("memory.buffer.byteLength"),
            }

        page.evaluate(CHANGES, [100, 1])
        warm = memory()
        page.evaluate(CHANGES, [200, 2])
        gamma = Fraction(reader.ready().lab.locator("[name=gamma]").input_value())
        # The better of gathering for ever and of travelling then harvesting, from the lesson's closed forms.
        camp = max(1 / (1 - gamma), 2 * (13 * gamma - 5) / ((1 - gamma) * (2 * gamma + 5)))
        assert Fraction(reader.run()["optimum"]["camp"]) == camp
        after = memory()
        assert all(after[kind] < growth * warm[kind] for kind, growth in GROWTH.items()), (warm, after)
