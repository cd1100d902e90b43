from inference.corpus import read_corpus
from inference.held_out import by_composer, without
from tests.music import write_corpus


def corpus_of(folder, rows):
    return read_corpus(write_corpus(folder, rows) / "corpus")


def test_a_composer_is_held_out_whole_with_any_music_ascribed_to_another(tmp_path):
    bach, unlabelled, petzold, czerny = corpus = corpus_of(
        tmp_path,
        [
            {"level": 1, "composer": "Bach", "group": "minuet"},
            {"composer": "Bach"},
            {"composer": "Petzold", "group": "minuet"},
            {"level": 2},
        ],
    )
    parts = by_composer(corpus)
    assert parts == {"composers0": [bach, unlabelled], "composers1": [czerny]}
    assert without(corpus, parts["composers0"]) == [czerny]
    assert petzold in without(corpus, parts["composers1"])


def test_the_only_composer_is_not_held_out(tmp_path):
    assert by_composer(corpus_of(tmp_path, [{"level": 1}, {"level": 2}])) == {}
