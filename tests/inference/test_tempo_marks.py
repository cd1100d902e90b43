import pytest

from tests.scores import REPEAT, metre, musicxml, note, words

BAR = note("C4", 4)


def direction(inside):
    return f"<direction><direction-type>{inside}</direction-type></direction>"


def at(tempo, text=""):
    return words(text).replace("</direction>", f'<sound tempo="{tempo}"/></direction>')


def equation(*sides):
    engraved = "<metronome-note><metronome-type>{}</metronome-type></metronome-note>"
    left, right = ("".join(map(engraved.format, side)) for side in sides)
    equals = "<metronome-relation>equals</metronome-relation>"
    return direction(f"<metronome>{left}{equals}{right}</metronome>")


def tempos(played):
    """In each bar of four beats."""
    return [round(240 / length) for length in played.notes.offset - played.notes.onset]


@pytest.mark.parametrize(
    ("mark", "tempo"),
    [
        (
            direction(
                '<words>Allegro </words><words font-family="Opus">q</words><words> = 90</words>'
            ),
            90,
        ),
        (
            direction(
                '<words>Allegro</words><words font-family="Opus">h</words><words>=90</words>'
            ),
            180,
        ),
        (direction("<symbol>metNoteHalfUp</symbol><words> = 45</words>"), 90),
        (words("h = 60"), 120),
        (words("(q. = ca. 60)"), 90),
        (words("qk = 60"), 90),
        (words("e=144"), 72),
        (words("\uf068 = 60"), 120),
        (words("\ueca5\uecb7 = 60"), 90),
        (words("\U0001d157\U0001d165 = 60"), 120),
        (words("&lt;sym&gt;metNote8thUp&lt;/sym&gt; = 180"), 90),
        (words("dotted crotchet = 60"), 90),
        (words("♩ = 88–96"), 88),
        (words("Moderate = 90"), 90),
        (words("\u2669\uff1d\uff19\uff10"), 90),
        (words("M.M. 90"), 90),
        (words("90 BPM"), 90),
        (metre(2, 2) + words("= 45"), 90),
        ('<sound tempo="90"/>', 90),
        (at("89,9"), 90),
        (at(0, "♩ = 90"), 90),
    ],
)
def test_a_metronome_mark_is_read_however_it_is_set(read_score, mark, tempo):
    played = read_score(musicxml(mark + BAR))
    assert (tempos(played), played.score.opening_tempo) == ([tempo], None)


@pytest.mark.parametrize("text", ["Op. 36", "No. 120", "A = 440", "1 = C", "8va", "mm. 33-40"])
def test_other_numbers_are_no_tempo(read_score, text):
    assert read_score(musicxml(words(text) + BAR)).score.opening_tempo == 100


@pytest.mark.parametrize(
    ("marks", "expected"),
    [
        ([at(120), at(40, "Lento"), words("Tempo I"), ""], [120, 40, 120, 120]),
        ([at(120), at(40), at(80), words("Erstes Zeitmaß")], [120, 40, 80, 120]),
        ([at(120), at(40, "Lento"), words("a tempo")], [120, 40, 120]),
        ([at(120), at(100), at(80), words("a tempo")], [120, 100, 80, 120]),
        (
            [at(60), at(90, "Più mosso"), at(70, "rit."), at(50), words("a tempo")],
            [60, 90, 70, 50, 90],
        ),
        ([at(60), at(90, "Più mosso"), words("rit."), words("a tempo")], [60, 90, 90, 90]),
        ([at(60), words("♩ = ♩.")], [60, 90]),
        ([at(60), equation(["quarter"], ["half"])], [60, 120]),
        ([at(60), words("Doppio movimento")], [60, 120]),
        ([at(60), words("Swing ♪♪ = ♩♪")], [60, 60]),
        ([at(60), equation(["eighth", "eighth"], ["quarter", "eighth"])], [60, 60]),
        ([at(60) + f"<!--{' x' * 150_000}-->", words("♪ = 60")], [60, 30]),
        ([words("Grave"), "", "", words("Allegro"), words("Tempo primo")], [40, 40, 40, 132, 40]),
        ([words("Allegro"), "", "", words("lento"), words("Più lento")], [132] * 5),
    ],
)
def test_later_marks_change_the_tempo(read_score, marks, expected):
    assert tempos(read_score(musicxml(*(mark + BAR for mark in marks)))) == expected


@pytest.mark.parametrize(("heard", "seconds"), [("yes", 1 + 2), ("no", 4)])
def test_a_tempo_may_take_effect_later_in_its_bar(read_score, heard, seconds):
    later = at(60).replace("<sound", f'<offset sound="{heard}">12</offset><sound')
    assert read_score(musicxml(at(120) + BAR, later + BAR)).seconds == 2 + seconds


def test_a_tempo_that_is_given_moves_the_later_sections_with_it(read_score):
    score = musicxml(words("Grave") + BAR, BAR, BAR, words("Allegro") + BAR)
    assert tempos(read_score(score, 20)) == [20, 20, 20, 66]


def test_a_repeat_returns_to_the_tempo_that_held_there(read_score):
    forward = '<barline location="left"><repeat direction="forward"/></barline>'
    score = musicxml(at(120) + BAR, forward + BAR, at(40) + BAR + REPEAT, BAR)
    assert tempos(read_score(score)) == [120, 120, 40, 120, 40, 40]


def test_a_coda_keeps_the_tempo_of_the_music_that_leads_to_it(read_score):
    score = musicxml(at(120) + BAR + words("To Coda"), at(40) + BAR + words("D.C. al Coda"), BAR)
    assert tempos(read_score(score)) == [120, 40, 120, 120]


def test_a_bars_tempo_counts_the_beats_of_its_metre(read_score):
    bars = at(90) + BAR, metre(6, 8) + note("C4", 3), metre(2, 2) + at(120) + BAR
    assert read_score(musicxml(*bars)).score.bars.tempos == [90, 60, 60]
