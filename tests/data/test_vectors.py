"""Users' vector files."""

import gzip

import numpy as np
import pytest

from lexlib import data
from lexlib.cache import locations
from lexlib.data import vector_formats
from lexlib.errors import InputError

pytestmark = pytest.mark.filterwarnings("error")


def read(tmp_path, content, name="v.txt", **options):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return data.read_vectors(tmp_path / name, **options)


def test_agrees_with_gensim(monkeypatch):
    from gensim.models import KeyedVectors

    monkeypatch.setattr(vector_formats, "_BLOCK", 7)
    file = locations.BUNDLED / "examples/vectors.txt"
    words, array = data.read_vectors(file)
    reference = KeyedVectors.load_word2vec_format(file)
    assert words == reference.index_to_key
    np.testing.assert_array_equal(array, reference.vectors, strict=True)


@pytest.mark.parametrize(
    "name, content",
    [
        ("glove.txt", "null 1 2\ncafe\u0301 3 -4e0\n"),
        ("fast.vec", "\ufeff2 2\r\nnull 1 2 \r\n\r\ncafé\t3  -4 \r\n"),
        ("v.txt.gz", gzip.compress("2 2\nnull 1 2\ncafé 3 -4".encode(), mtime=0)),
    ],
    ids=["glove", "fasttext", "gzip"],
)
def test_formats(tmp_path, name, content):
    words, array = read(tmp_path, content, name)
    assert (words, array.tolist()) == (["null", "café"], [[1, 2], [3, -4]])


@pytest.mark.parametrize("block", [1, 100])
def test_the_lower_case_form_wins_and_then_the_first(tmp_path, monkeypatch, block):
    monkeypatch.setattr(vector_formats, "_BLOCK", block)
    text = "Cat 1 1\nParis 2 2\ncat 3 3\nPARIS 4 4\ncat 5 5\n. . . 6 6\n"
    words, array = read(tmp_path, text)
    assert (words, array[:, 0].tolist()) == (["cat", "paris", ". . ."], [3, 2, 6])
    words, array = read(tmp_path, text, keep=["paris", "absent"])
    assert (words, array.tolist()) == (["paris"], [[2, 2]])
    assert read(tmp_path, text, keep=[])[1].shape == (0, 2)


@pytest.mark.parametrize(
    "content, message",
    [
        ("", "line 1: .*no vectors"),
        ("cat\ndog\n", "line 1: expected"),
        ("a 1 2\nb 1\n", "line 2: expected a word and 2 numbers"),
        ("a 1 2\nb 1 2 3\n", "line 2: expected"),
        ("a 1 2\n\nb 1 nan\n", "line 3: 'nan' is not a finite"),
        ("a 1 2\nb 1 1e60\n", "line 2: '1e60'"),
        ("a 1,5 2\n", "line 1: '1,5'"),
        ("3 2\na 1 2\n", "line 2: .*says 3"),
        ("90000000 300\n", "over the limit"),
        (b"1 2\na \xff\x80\x00", "line 2: .*Binary"),
    ],
)
def test_faults_name_the_file_and_line(tmp_path, content, message):
    with pytest.raises(InputError, match=f"^v.txt.*{message}"):
        read(tmp_path, content)


def test_a_cut_off_archive(tmp_path):
    with pytest.raises(InputError, match="v.gz, line .*damaged"):
        read(tmp_path, gzip.compress(b"a 1 2\n" * 100)[:-10], "v.gz")
