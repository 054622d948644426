import gzip
import re
import textwrap
import unicodedata
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from lexlib.cache import inputs
from lexlib.data import corpus, downloads, texts, tokeniser
from lexlib.errors import InputError


def units(text, level="sentences"):
    offsets = pairwise(getattr(text, level))
    return [" ".join(text.words[n] for n in text.tokens[a:b]) for a, b in offsets]


def prose(seed, n_paragraphs=40):
    """Paragraphs of random sentences."""
    rng = np.random.default_rng(seed)
    words = ["".join(rng.choice(list("abcdeéñz"), rng.integers(1, 9))) for _ in range(400)]

    def sentence():
        return " ".join(rng.choice(words, rng.integers(1, 15))).capitalize() + rng.choice([*".?!"])

    return [" ".join(sentence() for _ in range(rng.integers(1, 8))) for _ in range(n_paragraphs)]


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXLIB_CACHE", str(tmp_path / ".cache"))

    def read(content, name="mine.txt", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return corpus.read(tmp_path / name, **options)

    return read


def check_form(text):
    assert text.tokens.dtype == np.int32 and len(set(text.words)) == len(text.words)
    assert np.array_equal(np.bincount(text.tokens), text.counts)
    assert text.counts[-1] > 0 and (np.diff(text.counts) <= 0).all()
    for offsets in (text.sentences, text.paragraphs, text.documents):
        assert offsets.dtype == np.int64 and (np.diff(offsets) > 0).all()
        assert (offsets[0], offsets[-1]) == (0, len(text.tokens))
    assert np.isin(text.documents, text.paragraphs).all()
    assert np.isin(text.paragraphs, text.sentences).all()


@pytest.mark.parametrize(("seed", "block"), [(0, 1 << 22), (1, 1000), (2, 64)])
def test_agrees_with_a_plain_tokeniser_wherever_blocks_end(read, monkeypatch, seed, block):
    monkeypatch.setattr(tokeniser, "BLOCK", block)
    paragraphs = ["É. Z.", *prose(seed)]
    text = read("\n".join(paragraphs))
    sentences = [s.strip().lower() for p in paragraphs for s in re.split("[.?!]", p) if s]
    assert units(text) == sentences
    assert units(text, "paragraphs") == [re.sub("[.?!]", "", p).lower() for p in paragraphs]
    assert dict(zip(text.words, text.counts, strict=True)) == Counter(" ".join(sentences).split())
    check_form(text)


@pytest.mark.parametrize(
    ("written", "sentences"),
    [
        ('See e.g. this. "Go!" (Now) it is 3.5 Km.', ["see e g this", "go", "now it is km"]),
        ("the cat sat. the dog ran", ["the cat sat", "the dog ran"]),
        ("look\nmore milk\nno", ["look", "more milk", "no"]),
        ("Don’t pat the dog's 'head' at six o'clock", ["don't pat the dog s head at six o'clock"]),
        ("L'homme qu’il voit aujourd'hui", ["l homme qu il voit aujourd'hui"]),
        ("well-known CO2 hy\xadphen", ["well known co2 hyphen"]),
        ("मैं हिन्दी बोलता हूँ। यह किताब है।", ["मैं हिन्दी बोलता हूँ", "यह किताब है"]),
        ("كَتَبَ الولد. هل قـرأ؟ نعم", ["كَتَبَ الولد", "هل قرأ", "نعم"]),
        ('שָׁלוֹם\u200f עולם. צה"ל ג׳ירפה', ["שָׁלוֹם עולם", "צה״ל ג'ירפה"]),
        ("ΟΔΟΣ Один п'ять. İzmir", ["οδος один п'ять", "izmir"]),
        ("我 喜欢 猫。他 喜欢 狗。", ["我 喜欢 猫", "他 喜欢 狗"]),
    ],
)
def test_words_and_sentences(read, written, sentences):
    assert units(read(written)) == [unicodedata.normalize("NFC", s) for s in sentences]


SAVED = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n \n\n"),
    "wrapped": lambda text: "\n\n".join(textwrap.fill(p, 72) for p in text.split("\n")),
    "narrow": lambda text: "\n\n".join(textwrap.fill(p, 40) for p in text.split("\n")),
}


@pytest.mark.parametrize("way", SAVED)
def test_the_way_a_file_is_saved_makes_no_difference(read, monkeypatch, way):
    monkeypatch.setattr(tokeniser, "BLOCK", 3000)
    text = "\n".join(prose(3))
    assert read(SAVED[way](text)).checksum == read(text).checksum


def test_the_language_gives_the_code_page_and_the_rule_for_case(read):
    russian = "Кошка пьёт молоко и спит.".encode("cp1251")
    assert units(read(russian, language="Russian")) == ["кошка пьёт молоко и спит"]
    assert units(read(russian, encoding="cp1251")) == ["кошка пьёт молоко и спит"]
    with pytest.raises(InputError, match="mine.txt: .*garbled.*set its language"):
        read(russian)
    turkish = read("IRMAK İzmir", language="tr")
    assert (units(turkish), turkish.language) == (["ırmak izmir"], "tr")


def test_two_corpora_are_joined(read):
    first, second = read("A cat. A dog\nNo"), read("A yak\nA cat")
    both = texts.joined(first, second)
    check_form(both)
    for level in ("sentences", "documents"):
        assert units(both, level) == units(first, level) + units(second, level)


def test_wrapped_text_without_blank_lines_keeps_its_sentences(read):
    paragraphs = prose(4)
    wrapped = read("\n".join(textwrap.fill(p, 72) for p in paragraphs))
    assert units(wrapped) == units(read("\n".join(paragraphs)))


def test_unpunctuated_lines_of_one_length_are_not_taken_for_wrapping(read):
    assert len(units(read("the quick brown fox jumps over the lazy dog\n" * 50))) == 50


def test_one_endless_line_is_cut_into_sentences(read):
    assert np.diff(read("a b " * 1250).sentences).tolist() == [1000, 1000, 500]


def test_documents_are_files_or_doc_elements_or_else_paragraphs(read, tmp_path):
    assert units(read("One. Two\nThree"), "documents") == ["one two", "three"]
    folder = tmp_path / "texts"
    (folder / "more").mkdir(parents=True)
    (folder / "a.txt").write_text("One\nTwo")
    (folder / "empty.txt").touch()
    (folder / ".DS_Store").write_bytes(b"\0\0")
    (folder / "more/b.gz").write_bytes(gzip.compress(b'<doc id="1">\nThree\n</doc>\n<doc>\nFour'))
    assert units(corpus.read(folder), "documents") == ["one two", "three", "four"]


def test_text_is_tokenised_once_until_it_changes(read, monkeypatch):
    calls, tokenise = [], tokeniser.tokenise
    monkeypatch.setattr(tokeniser, "tokenise", lambda *a, **k: calls.append(a) or tokenise(*a, **k))
    first = read("A cat")
    monkeypatch.setattr(inputs, "seen", {})
    assert read("A cat").checksum == first.checksum and len(calls) == 1
    assert list(inputs.seen) == ["own/mine.txt"]
    assert read("A dog").checksum != first.checksum and len(calls) == 2


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("mine.txt", b"", "empty"),
        ("mine.txt", " 12 ...\n", "empty"),
        ("mine.docx", b"PK\3\4\x14\0\0\0word", "not plain text"),
        ("mine.pdf", b"%PDF-1.4\nstream", "not plain text"),
        ("mine.gz", gzip.compress(b"A cat sat", mtime=0)[:-9], "cannot be read"),
        ("mine.txt", "我喜欢猫和狗也喜欢鸟。", "not separated"),
    ],
)
def test_bad_files_are_named(read, name, content, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read(content, name)


def test_too_much_text_is_refused(read, monkeypatch):
    monkeypatch.setattr(tokeniser, "LARGEST", 100)
    with pytest.raises(InputError, match="mine.txt.*too large.*2 GB"):
        read("cat " * 100)
    with pytest.raises(InputError, match="mine.gz.*too large once unpacked"):
        read(gzip.compress(b"cat " * 100), "mine.gz")


def test_head_and_sample(read):
    text = read("\n".join(prose(5)))
    head, sample = text.head(333), text.sample(333, seed=1)
    check_form(head)
    check_form(sample)
    assert " ".join(units(head)).split() == " ".join(units(text)).split()[:333]
    assert set(units(sample, "documents")) < set(units(text, "documents"))
    assert 333 <= len(sample.tokens) < 333 + np.diff(sample.documents).max()
    assert text.sample(333, seed=1).checksum == sample.checksum != text.sample(333, 2).checksum
    assert text.head(10**9) is text and text.sample(10**9) is text
    with pytest.raises(InputError, match="at least one token"):
        text.head(0)


def test_the_bundled_corpus(monkeypatch):
    monkeypatch.setattr(inputs, "seen", {})
    text = corpus.bundled()
    check_form(text)
    assert 6.0e6 < len(text.tokens) < 6.1e6 and text.words[:2] == ["the", "of"]
    assert np.diff(text.sentences).min() == 4 and "wordnet" not in text.words
    assert list(inputs.seen) == ["bundled/corpus.txt.xz"]


def test_wikipedia_loses_its_tags_and_headings(published, monkeypatch):
    first = downloads.names("wikipedia/")[:1]
    monkeypatch.setattr(downloads, "names", lambda prefix: first)
    text = corpus.wikipedia()
    check_form(text)
    assert units(text)[0].startswith("anarchism is a political philosophy")
    assert len(text.documents) - 1 == (published / first[0]).read_text("utf-8").count("<doc ")
