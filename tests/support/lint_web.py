"""Deno's format, lint and type checks on the TypeScript and CSS, with the pinned packages, and no import cycle."""

import re
import subprocess
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from bellmanlab_site.runtime.tools import WEB, deno_environment, find_deno_bin, npm_packages

UNIT_TESTS = Path(__file__).parent.parent / "web"
OWN_IMPORT = re.compile(r'(?:from |import |import\()"(\.[^"]+)"')


def refuse_import_cycle():
    imports = {
        file.resolve(): {(file.parent / name).resolve() for name in OWN_IMPORT.findall(file.read_text("utf-8"))}
        for file in WEB.rglob("*.ts")
    }
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        names = (str(file.relative_to(WEB.resolve())) for file in reversed(error.args[1]))
        raise SystemExit(f"an import cycle: {' imports '.join(names)}") from None


if __name__ == "__main__":
    refuse_import_cycle()
    with npm_packages():
        for check in (["fmt", "--check"], ["lint"], ["check", "--quiet", "--frozen"]):
            command = [find_deno_bin(), *check, "--config", WEB / "deno.json", WEB, UNIT_TESTS]
            if subprocess.run(command, cwd=WEB, env=deno_environment()).returncode:
                raise SystemExit(f"deno {check[0]} failed")
