"""The example that trains a network. It is built beside the command."""

import gzip
import random
import re
import struct
from pathlib import Path

import pytest

DATASET = Path("/usr/share/datasets/fashion-mnist")
IMAGES = "train-images-idx3-ubyte"
LABELS = "t10k-labels-idx1-ubyte"
PIXELS = random.Random(1).randbytes(9 * 28 * 28)


def idx(shape, data):
    return struct.pack(f">{1 + len(shape)}I", 0x800 + len(shape), *shape) + data


FILES = {
    IMAGES: idx((9, 28, 28), PIXELS),
    "train-labels-idx1-ubyte": idx((9,), bytes(range(9))),
    "t10k-images-idx3-ubyte": idx((4, 28, 28), PIXELS[: 4 * 28 * 28]),
    LABELS: idx((4,), bytes(range(4))),
}
ZIPPED = gzip.compress(FILES[IMAGES])


@pytest.fixture(scope="session")
def example(ulpzero):
    return type(ulpzero)(Path(ulpzero.path).with_name("example_fashion_mnist"))


@pytest.fixture
def folder(tmp_path):
    for name, data in FILES.items():
        (tmp_path / name).write_bytes(data)
    return tmp_path


def without_times(text):
    return re.sub(r" +[\d.]+ s$", "", text, flags=re.MULTILINE)


@pytest.mark.skipif(not DATASET.is_dir(), reason="needs Debian's dataset-fashion-mnist")
def test_it_learns_the_same_weights_on_1_and_2_threads(example):
    one, two = (example(DATASET, 36, env={"OMP_NUM_THREADS": threads}).stdout for threads in "12")
    assert without_times(one) == without_times(two)
    losses = [float(loss) for loss in re.findall(r"loss (\S+)", one)]
    assert len(losses) == 12
    assert losses[-1] < losses[0] / 2
    assert float(re.search(r"test accuracy (\S+)%", one)[1]) > 70
    # The same on every machine.
    assert one.endswith("weights digest e3b43f02ff66ea97\n")


def test_gzipped_and_plain_files_give_the_same_weights(example, folder):
    plain = example(folder, 40).stdout
    assert "test accuracy 100.00%" in plain
    for name, data in FILES.items():
        (folder / name).unlink()
        (folder / f"{name}.gz").write_bytes(gzip.compress(data))
    assert without_times(example(folder, 40).stdout) == without_times(plain)


@pytest.mark.parametrize("name", FILES)
def test_a_missing_file_is_named(example, folder, name):
    (folder / name).unlink()
    assert f"{folder / name}[.gz]: No such file" in example(folder, status=1).stderr


FAULTS = {
    "nothing": (IMAGES, b"", "is truncated"),
    "half a header": (IMAGES, FILES[IMAGES][:10], "is truncated"),
    "a byte short": (IMAGES, FILES[IMAGES][:-1], "is truncated"),
    "a vast count": (IMAGES, idx((2**32 - 1, 28, 28), PIXELS), "is truncated"),
    "half an archive": (f"{IMAGES}.gz", ZIPPED[:3000], "is truncated"),
    "no checksum": (f"{IMAGES}.gz", ZIPPED[:-8], "is truncated"),
    "a wrong checksum": (f"{IMAGES}.gz", ZIPPED[:-8] + bytes(8), "is corrupt"),
    "a byte too many": (IMAGES, FILES[IMAGES] + b"!", "is longer"),
    "text": (IMAGES, b"<html>Not Found</html>", "is not an IDX file"),
    "labels for images": (IMAGES, FILES[LABELS], "is not an IDX file"),
    "other images": (IMAGES, idx((36, 14, 14), PIXELS), "has an extent of 14"),
    "no images": (IMAGES, idx((0, 28, 28), b""), "is empty"),
    "too few labels": (LABELS, idx((3,), bytes(3)), "does not have a label for each of 4"),
    "no class": (LABELS, idx((4,), bytes([0, 1, 10, 2])), "has a label above 9"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_wrong_file_is_named(example, folder, fault):
    name, data, words = FAULTS[fault]
    (folder / name.removesuffix(".gz")).unlink()
    (folder / name).write_bytes(data)
    done = example(folder, status=1)
    assert f"{folder / name} {words}" in done.stderr
    assert "training" not in done.stdout


@pytest.mark.parametrize("rest", [["0"], ["-3"], ["12x"], [""], ["9" * 30], ["1", "2"]])
def test_a_wrong_call_shows_the_usage(example, folder, rest):
    assert "usage:" in example(folder, *rest, status=2).stderr
