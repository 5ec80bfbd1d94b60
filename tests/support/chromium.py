"""Find Chromium, or install it: `python -m tests.support.chromium`."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
# Imitating a graphics card, and optimising WebAssembly that a test is about to throw away, are half of a visit's work.
THRIFTY = ["--disable-gpu", "--js-flags=--no-wasm-tier-up --no-wasm-dynamic-tiering"]
SHELL = "chromium-headless-shell"  # the same engine, without the window round each page


def installed(names=NAMES):
    return os.environ.get("BELLMANLAB_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def launch(playwright):
    """Start Chromium as a reader has it. Without one on PATH this is Playwright's own, which must be installed."""
    return playwright.chromium.launch(executable_path=installed(), args=QUIET)


def launch_for_tests(playwright):
    """Start a Chromium that spends less on each short visit. Benchmarks must not use it."""
    return playwright.chromium.launch(executable_path=installed((SHELL, *NAMES)), args=QUIET + THRIFTY)


def apt_install(*packages):
    """Whether this machine let us."""
    if not (hasattr(os, "geteuid") and os.geteuid() == 0 and shutil.which("apt-get")):
        return False
    environment = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    subprocess.run(["apt-get", "update", "-qq"], check=True, env=environment)
    subprocess.run(["apt-get", "install", "-y", "-qq", *packages], check=True, env=environment)
    return True


def ensure():
    if installed():
        return
    with sync_playwright() as playwright:
        if Path(playwright.chromium.executable_path).exists():
            return
    if not apt_install("chromium", SHELL, "fonts-noto-cjk"):
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)


if __name__ == "__main__":
    ensure()
