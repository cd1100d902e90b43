from catalog.imports.sources.grades import read_grades
from catalog.imports.sources.psyllabus import read_psyllabus
from catalog.starter.corpus_entries import corpus_entries
from catalog.starter.facts import known_composers
from catalog.starter.outside_facts import librarian_of
from catalog.starter.works import gather
from inference.corpus import read_corpus


def test_every_row_of_the_real_lists_is_read(data):
    sources = [read_psyllabus(data / "psyllabus"), *read_grades(data / "grades")]
    assert [(len(each.rows), each.rejected) for each in sources] == [
        (8437, []),
        (522, []),
        (2816, []),
        (652, []),
    ]


def test_the_corpuss_pieces_are_found_in_psyllabus_and_none_is_taken_for_another(data):
    drafts = gather(read_corpus(data / "corpus"))
    entries = corpus_entries(drafts, data / "composers")
    librarian = librarian_of(known_composers(drafts, data / "composers"), entries)
    truth = {key: entry.key for entry in entries for key in entry.psyllabus_keys}
    rows = [row for row in read_psyllabus(data / "psyllabus").rows if row.reference in truth]
    found = {
        row.reference: key
        for row in rows
        if (key := librarian.place(row.composer, row.cited).piece)
    }
    assert found.items() <= truth.items()
    assert len(found) > 0.95 * len(truth)
