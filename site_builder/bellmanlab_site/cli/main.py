"""The `bellmanlab` command."""

import io
import sys

import typer

from bellmanlab_site.cli import site
from bellmanlab_site.cli.report import keep_answers, report
from bellmanlab_site.cli.solve import solve

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (site.new, site.serve, site.check, site.build, solve, report, keep_answers, site.catalogue):
    app.command()(command)


@app.callback()
def main() -> None:
    """Build interactive lessons on Markov decision processes, and solve models exactly."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # On Windows a redirected stream is not UTF-8 by default.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
