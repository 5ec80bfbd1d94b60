"""What goes into the runtime, as far as that can be told without starting it."""

import zipfile

import pytest

from bellmanlab_site.runtime import wheels
from bellmanlab_site.runtime.core import patched
from tests.support.courses import verified

INDEX = {
    "top-1": ["web; sys_platform == 'emscripten'", "desk; sys_platform != 'emscripten'", "numpy", "low",
              "old; python_version < '3.14'", "fancy; extra == 'more'"],
    "web-1": ["low<2"], "low-2": [], "low-1": [], "numpy-2": [], "fancy-1": ["top"],
}  # fmt: skip


def test_a_wheels_markers_are_judged_for_the_browser(monkeypatch, tmp_path):
    for release, needs in INDEX.items():
        name, version = release.split("-")
        fields = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}", "Provides-Extra: more"]
        with zipfile.ZipFile(tmp_path / f"{release}-py3-none-any.whl", "w") as wheel:
            metadata = "\n".join([*fields, *(f"Requires-Dist: {each}" for each in needs)])
            wheel.writestr(f"{release}.dist-info/METADATA", metadata)
            wheel.writestr(f"{release}.dist-info/WHEEL", "Wheel-Version: 1.0")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    found = {name.removesuffix("-py3-none-any.whl") for name in wheels.download_with_dependencies("Top[more]", "")}
    assert found == {"top-1", "web-1", "low-1", "fancy-1"}


def test_a_patch_to_pyodide_that_no_longer_fits_is_noticed():
    assert patched(b"export default a;", rb"export default (\w+);", rb"return \1") == b"return a"
    with pytest.raises(RuntimeError, match="nothing that matches"):
        patched(b"export{a as default}", rb"export default (\w+);", rb"return \1")


def test_a_course_of_text_alone_has_no_runtime_and_its_scripts_are_not_run(write_course):
    files = {"a.md": "# Words", "course.toml": "studio = false", "train.py": "import torch", "v1.2-try.py": "1 / 0"}
    assert verified(write_course(files)) == {}
