"""Deno's format, lint and type checks on the TypeScript and CSS, with the pinned packages."""

import subprocess

from bellmanlab_site.runtime.tools import WEB, deno_environment, find_deno_bin, npm_packages

if __name__ == "__main__":
    with npm_packages():
        for check in (["fmt", "--check"], ["lint"], ["check", "--quiet", "--frozen", "."]):
            if subprocess.run([find_deno_bin(), *check], cwd=WEB, env=deno_environment()).returncode:
                raise SystemExit(f"deno {check[0]} failed")
