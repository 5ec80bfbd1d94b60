"""A command whose output nobody reads any more, as after `| head`."""

import os
import subprocess
import sys

import pytest


# The catalogue overflows Python's buffer while the command runs. The two lines of `new` stay in it until the end.
@pytest.mark.parametrize("arguments", [["catalogue"], ["new", "course"]], ids=["long", "short"])
def test_a_closed_pipe_ends_a_command_quietly(arguments, tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-c", "from bellmanlab_site.cli.main import app; app()", *arguments]
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    with os.fdopen(writing, "wb") as pipe:
        done = subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE, cwd=tmp_path, env=buffered)
    assert (done.returncode, done.stderr) == (1, b"")
