"""Run each file of unit tests for the TypeScript under Deno. `make lint` checks their types."""

import subprocess
from pathlib import Path

import pytest

from bellmanlab_site.runtime.tools import deno_environment, find_deno_bin


@pytest.mark.parametrize("file", sorted(Path(__file__).parent.glob("*_test.ts")), ids=lambda file: file.name)
def test_under_deno(file):
    command = [find_deno_bin(), "test", "--no-config", "--no-check", f"--allow-read={file.parent.parent}", file]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", env=deno_environment())
    assert done.returncode == 0, done.stdout + done.stderr
