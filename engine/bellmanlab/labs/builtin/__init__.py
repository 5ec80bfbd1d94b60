"""The labs that ship with the engine. Folder `NAME` holds the lab `NAME`, and is imported when a page asks for it.

Adding a folder adds a lab: lessons can name it, and the build traces it for the browser (see `worker/tracing.py`).
"""

from pathlib import Path

_THIS_FILE = Path(__file__)
NAMES = tuple(sorted(folder.name for folder in _THIS_FILE.parent.iterdir() if (folder / _THIS_FILE.name).exists()))
