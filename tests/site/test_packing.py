"""What goes into the runtime, as far as that can be told without starting it."""

import io
import zipfile

import pytest

from bellmanlab_site.runtime import wheels
from bellmanlab_site.runtime.core import patched
from tests.support.courses import verified

INDEX = {
    "top": ("top-1", ["web; sys_platform == 'emscripten'", "desk; sys_platform != 'emscripten'", "numpy", "low",
                      "old; python_version < '3.14'", "fancy; extra == 'more'"]),
    "web": ("web-1", ["low<2"]),
    "low": ("low-2", []),
    "low<2": ("low-1", []),
    "fancy": ("fancy-1", ["top"]),
}  # fmt: skip


def from_index(requirement, _hint):
    name, needs = INDEX[requirement]
    with zipfile.ZipFile(content := io.BytesIO(), "w") as wheel:
        wheel.writestr(f"{name}.dist-info/METADATA", "".join(f"Requires-Dist: {each}\n" for each in needs))
    return f"{name}-py3-none-any.whl", content.getvalue()


@pytest.mark.parametrize(
    ("entry", "expected"),
    [("top", {"top-1", "web-1", "low-1"}), ("Top[more]", {"top-1", "web-1", "low-1", "fancy-1"})],
)
def test_a_wheels_markers_are_judged_for_the_browser(monkeypatch, entry, expected):
    monkeypatch.setattr(wheels, "download_wheel", from_index)
    assert {name.removesuffix("-py3-none-any.whl") for name in wheels.download_with_dependencies(entry, "")} == expected


def test_a_patch_to_pyodide_that_no_longer_fits_is_noticed():
    assert patched(b"export default a;", rb"export default (\w+);", rb"return \1") == b"return a"
    with pytest.raises(RuntimeError, match="nothing that matches"):
        patched(b"export{a as default}", rb"export default (\w+);", rb"return \1")


def test_a_course_of_text_alone_has_no_runtime_and_its_scripts_are_not_run(write_course):
    files = {"a.md": "# Words", "course.toml": "studio = false", "train.py": "import torch", "v1.2-try.py": "1 / 0"}
    assert verified(write_course(files)) == {}
