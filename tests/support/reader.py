"""A person at a browser, on the hosted site or in the offline file."""

import json
from pathlib import Path

from playwright.sync_api import expect

PATIENCE_MS = 120_000  # Only a failing test waits this long, however busy the machine is.
SETTLED = (
    """() => ["ready", "error"].find(state => document.querySelector("bl-lab")?.getAttribute("state") === state)"""
)
NO_PYTHON = """window.Worker = class {
  set onmessage(hear) { hear({data: {begun: true}}); }
  postMessage() {}
  terminate() {}
}"""
FOLLOW = """href => {
  document.querySelector(".page").removeAttribute("data-started");
  document.querySelector("main").appendChild(Object.assign(document.createElement("a"), {href})).click();
}"""
# With its mark left in place the storage counts as erased by the reader, and is not put back from the backup.
FORGET = """() => {
  for (const key of Object.keys(localStorage)) if (key !== "bellmanlab-intact") localStorage.removeItem(key);
  sessionStorage.clear();
  dispatchEvent(new StorageEvent("storage", {key: null}));
}"""
expect.set_options(timeout=PATIENCE_MS)


class Reader:
    def __init__(self, browser, base, python=True, **options):
        """`base` is the hosted site's address, or the offline file's path. For `python`, see `without_python`."""
        self.offline = isinstance(base, Path)
        self.base = base.as_uri() if self.offline else base
        self.context = browser.new_context(
            offline=self.offline, **{"viewport": {"width": 1280, "height": 900}} | options
        )
        self.context.set_default_timeout(PATIENCE_MS)
        self.faults = []
        self.context.on("request", self._note_request)
        self.context.on("response", lambda each: each.status >= 400 and self.faults.append(f"{each.status} {each.url}"))
        self.context.on("weberror", lambda error: self.faults.append(str(error.error)))
        if not python:
            self.without_python()
        self.page = self.context.new_page()

    def _note_request(self, request):
        if not request.url.startswith((self.base, "data:", "blob:")):
            self.faults.append(f"a request to {request.url}")

    def __enter__(self):
        return self

    def __exit__(self, kind, *_):
        """No visit may make a foreign request, meet a 404 or raise in a script."""
        self.context.close()
        assert kind or self.faults == [], self.faults

    def address(self, page, query=""):
        return (f"{self.base}#/{page}" if self.offline else f"{self.base}{page}.html") + (query and f"?{query}")

    def open(self, page, query=""):
        """Load a page such as `en/bellman` afresh."""
        self.page.goto("about:blank")
        self.page.goto(self.address(page, query))
        return self.started()

    def without_python(self):
        """On pages that are loaded in this `with` block, Python never arrives. Its start is most of a visit's work."""
        return self.context.add_init_script(NO_PYTHON)

    def begin_workers_with(self, script, site):
        """Put a script before that of each worker of this hosted site."""
        body = script + next(site.glob("assets/worker.*")).read_text(encoding="utf-8")
        self.context.route("**/worker.*", lambda route: route.fulfill(body=body, content_type="text/javascript"))

    def follow(self, page, query=""):
        """Go to another page by a link, which keeps Python alive."""
        self.page.evaluate(FOLLOW, self.address(page, query))
        return self.started()

    def start_again(self, page):
        """Go to a page as one who has stored nothing, without starting Python again."""
        self.page.emulate_media(media="screen", color_scheme="light")
        away = "en/my-progress"
        if self.page.url == "about:blank":
            self.open(away)
        elif self.page.url != self.address(away):
            self.follow(away)
        self.page.evaluate(FORGET)
        return self.follow(page)

    def reload(self):
        self.page.reload()
        return self.started()

    def started(self):
        self.page.wait_for_selector(".page[data-started]")
        return self

    @property
    def lab(self):
        return self.page.locator("bl-lab").first

    @property
    def view(self):
        return self.lab.locator(".view")

    def predict(self, question, option="unsure"):
        """`question` is an id, and `option` a place counted from 0."""
        prediction = self.page.locator(f'bl-predict[id="{question}"]')
        prediction.locator(f'input[value="{option}"]').check()
        prediction.locator("[data-commit]").click()
        return prediction

    def unlock(self):
        for prediction in self.page.locator('bl-predict:not([state="committed"], [state="marked"])').element_handles():
            self.predict(prediction.get_attribute("id"))
        return self.ready()

    def ready(self):
        """One look decides, since a lab that is playing leaves the state again."""
        assert self.page.wait_for_function(SETTLED).json_value() == "ready", self.lab.inner_text()
        return self

    def enter(self, name, value):
        """Set one field, without waiting for the result."""
        field = self.lab.locator(f'[name="{name}"]')
        if field.evaluate("field => field.tagName") == "SELECT":
            field.select_option(str(value))
        elif isinstance(value, bool):
            field.set_checked(value)
        else:
            field.fill(str(value))

    def set(self, settings=(), **more):
        for name, value in (dict(settings) | more).items():
            self.enter(name, value)
        return self.ready()

    def views(self):
        return self.lab.locator("[data-view]").evaluate_all("tabs => tabs.map(tab => tab.dataset.view)")

    def show(self, view):
        self.lab.locator(f'[data-view="{view}"]').click()
        return self.ready()

    def presets(self):
        return self.lab.locator("[data-presets] option").all_inner_texts()[1:]

    def preset(self, label):
        self.lab.locator("[data-presets]").select_option(label=label)
        return self.ready()

    def tables(self):
        """The unfolded tables on view, as rows of cell texts without the heading row."""
        return self.view.locator("tbody").evaluate_all(
            "bodies => bodies.map(body => [...body.rows].map(row => [...row.cells].map(cell => cell.textContent)))"
        )

    def save(self, trigger):
        with self.page.expect_download() as download:
            trigger.click()
        return Path(download.value.path()).read_bytes()

    def run(self):
        return json.loads(self.save(self.lab.locator("[data-download=json]")))

    def csv(self):
        return self.save(self.lab.locator("[data-download=csv]")).decode("utf-8")

    def submit(self, part, answer):
        """Answer `EXERCISE` or `EXERCISE.PART` with text or an option's place, without waiting for the verdict."""
        form = self.page.locator(f'form[id="{part}"], bl-exercise[id="{part}"] form:not([id])')
        if isinstance(answer, int):
            form.locator(f'input[value="{answer}"]').check()
        else:
            form.locator("input").fill(answer)
        form.locator("[data-check]").click()
        return form

    def answer(self, part, answer):
        """Submit an answer, and return the form's `data-state` once it is marked."""
        form = self.submit(part, answer)
        expect(form).not_to_have_attribute("data-state", "waiting")
        return form.get_attribute("data-state")

    def store(self, items):
        """Put items into the browser's storage, from a page that is then left."""
        self.open("en/my-progress").page.evaluate("items => Object.assign(localStorage, items)", items)
        return self

    def stored_answers(self):
        """The record's entries as the browser keeps them, oldest first."""
        items = self.page.evaluate("() => Object.entries(localStorage)")
        return sorted((json.loads(text) for key, text in items if "/entry/" in key), key=lambda entry: entry["at"])
