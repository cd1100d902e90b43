import pytest

from inference.corpus import read_corpus
from inference.errors import UnusableInput
from tests.music import write_corpus


def test_a_manifest_saved_by_a_spreadsheet_reads_the_same(tmp_path):
    folder = write_corpus(tmp_path, [{"level": 3}, {}]) / "corpus"
    clean, text = read_corpus(folder), (folder / "manifest.csv").read_text()
    saved = "My corpus;;\n\n" + text.replace(",", ";").replace("file;level", "File; Level") + ";;\n"
    (folder / "manifest.csv").write_text(saved, encoding="utf-8-sig")
    assert read_corpus(folder) == clean


def test_a_level_off_the_scale_is_named_with_its_line(tmp_path):
    folder = write_corpus(tmp_path, [{}, {"level": 11}]) / "corpus"
    with pytest.raises(UnusableInput, match="line 3: the level '11'"):
        read_corpus(folder)
