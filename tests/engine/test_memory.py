"""A model's size is limited by memory, and one that cannot fit is refused before it is built."""

import numpy as np
import pytest
import scipy.sparse

import bellmanlab as bl
from bellmanlab.model import memory


@pytest.fixture
def tenth_of_a_gigabyte(monkeypatch):
    monkeypatch.setattr(memory, "memory_limit", lambda: 10**8)


def test_arrays_are_refused_with_the_figure(tenth_of_a_gigabyte):
    size = 2 * 10**6
    stay, nothing = scipy.sparse.eye_array(size, format="csr"), np.zeros(size, dtype=int)
    message = r"2,000,000 states and 2,000,000 outcomes needs about 0\.6 GB of memory, and there is 0\.1 GB"
    with pytest.raises(bl.TooLargeError, match=message):
        bl.from_arrays(stay, nothing, axes="sat")
    with pytest.raises(bl.TooLargeError, match=message):
        bl.from_pairs(stay, nothing, np.arange(size), nothing)
    with pytest.raises(bl.TooLargeError, match="4,000,000 outcomes"):
        bl.from_arrays(np.full((2000, 2000), 1 / 2000), np.zeros(2000), axes="sat")


def test_a_model_that_keeps_growing_is_stopped_on_the_way(tenth_of_a_gigabyte):
    with pytest.raises(bl.TooLargeError, match="GB of memory"):
        bl.from_functions(0, lambda _: ["go"], lambda n, _: [(n + k, 0.01, 0) for k in range(100)])


def test_thirty_million_outcomes_fit_in_eight_gigabytes(monkeypatch):
    monkeypatch.setattr(memory, "memory_limit", lambda: 8 * 10**9)
    memory.check_size(10**7, 2 * 10**7, 3 * 10**7)
    with pytest.raises(bl.TooLargeError):
        memory.check_size(10**8, 2 * 10**8, 3 * 10**8)


@pytest.mark.parametrize(
    ("membership", "files", "expected"),
    [
        ("0::/", {"memory.max": "512\n"}, [512]),
        ("0::/jobs/7", {"jobs/7/memory.max": "max\n", "jobs/memory.max": "64\n"}, [64]),
        ("5:cpu:/docker/a\n4:memory:/docker/a", {"memory/memory.limit_in_bytes": "32\n"}, [32]),
        ("0::/", {}, []),
    ],
)
def test_a_containers_limit_is_found(tmp_path, membership, files, expected):
    for name, text in {"cgroup": membership, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert memory.container_limits(tmp_path / "cgroup", tmp_path) == expected
