"""Firefox and WebKit, each as `visit(address, script)`: load a page, and return what the script's promise gives."""

import itertools
import json
import os
import re
import shutil
import subprocess
from contextlib import closing, contextmanager

from selenium import webdriver
from websocket import create_connection

PATIENCE_SECONDS = 120
# Automation relaxes Firefox's defaults unless told not to, and would hide that each file has a storage of its own.
FIREFOX_SETTINGS = """
user_pref("remote.prefs.recommended", false);
user_pref("security.fileuri.strict_origin_policy", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("network.dns.disabled", true);
user_pref("services.settings.server", "data:,");
"""


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, text=True, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def firefox(scratch):
    """Over WebDriver BiDi, which Firefox speaks by itself."""
    (scratch / "user.js").write_text(FIREFOX_SETTINGS)
    options = ["--headless", "--no-remote", "--profile", scratch, "--remote-debugging-port", "0"]
    with running("firefox-esr", *options, stderr=subprocess.PIPE, env=os.environ | {"HOME": str(scratch)}) as process:
        address = next(found[0] for line in process.stderr if (found := re.search(r"ws://\S+", line)))
        with closing(create_connection(f"{address}/session", PATIENCE_SECONDS, suppress_origin=True)) as socket:
            numbers = itertools.count()

            def call(method, **parameters):
                socket.send(json.dumps({"id": next(numbers), "method": method, "params": parameters}))
                reply = json.loads(socket.recv())
                assert reply["type"] == "success", reply
                return reply["result"]

            call("session.new", capabilities={})
            tab = call("browsingContext.create", type="tab")["context"]

            def visit(address, script):
                for each in ("about:blank", address):
                    call("browsingContext.navigate", context=tab, url=each, wait="complete")
                result = call("script.evaluate", expression=script, target={"context": tab}, awaitPromise=True)
                return result["result"]["value"]

            yield visit


@contextmanager
def webkit(scratch):
    with running("Xvfb", "-displayfd", "1", "-nolisten", "tcp", stdout=subprocess.PIPE) as screen:
        environment = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}", "HOME": str(scratch)}
        service = webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"), env=environment)
        with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
            driver.set_script_timeout(PATIENCE_SECONDS)

            def visit(address, script):
                driver.get("about:blank")
                driver.get(address)
                return driver.execute_async_script(f"({script}).then(arguments[0])")

            yield visit
