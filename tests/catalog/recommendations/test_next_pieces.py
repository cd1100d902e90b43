import pytest

from catalog.models import Composer
from catalog.recommendations.after import advice_after_piece, next_after_piece, next_after_recording
from catalog.recommendations.choosing import Advice
from catalog.search.recognition import recognise
from tests.factories import (
    finding,
    make_analysis,
    make_arrangement,
    make_book,
    make_piece,
    make_recording,
    put_in_book,
)

pytestmark = pytest.mark.django_db


def titles(suggestions):
    return [suggestion.piece.title for suggestion in suggestions]


def test_the_nearest_come_first_from_its_level_to_one_above():
    piece = make_piece("Known", angle=0, published_level=4)
    for title, angle, level in [
        ("far", 60, 4),
        ("near", 10, 5),
        ("easier", 1, 3),
        ("too hard", 1, 6),
    ]:
        make_piece(title, "Muzio Clementi", angle=angle, published_level=level)
    suggestions = next_after_piece(piece)
    assert titles(suggestions) == ["near", "far"]
    assert [each.reason[:9] for each in suggestions] == ["A step up", "Same leve"]


def test_no_part_of_the_same_work_is_suggested():
    sonata = make_piece("Sonata", angle=0)
    first, second = (make_piece(title, parent=sonata, angle=1) for title in ("I", "II"))
    make_piece("Variation", parent=second, angle=2)
    make_piece("Another", angle=50)
    assert titles(next_after_piece(sonata)) == titles(next_after_piece(first)) == ["Another"]


def test_vectors_of_another_encoder_are_never_compared():
    make_piece("Old", "Muzio Clementi", angle=0, encoder="old")
    make_piece("Current", "Muzio Clementi", angle=60)
    assert titles(next_after_piece(make_piece("Known", angle=0)))[0] == "Current"


def test_fame_breaks_a_tie_and_no_more():
    piece = make_piece("Nocturne", published_level=5)
    for title, renown in [("Obscure", 0), ("Famous", 15), ("Nocturne in B", 0)]:
        make_piece(title, published_level=5, renown=renown)
    assert titles(next_after_piece(piece)) == ["Nocturne in B", "Famous", "Obscure"]


def test_a_piece_with_no_notes_is_followed_by_its_book_its_subject_and_its_mood():
    teaching = {"era": "Modern", "style": "teaching", "published_level": 2}
    played = make_piece("By the River", "Ada Quillon", mood="calm", **teaching)
    put_in_book(played, book := make_book("Postcards"))
    make_piece("Stampede", "Bo First", mood="lively", renown=15, **teaching)
    put_in_book(make_piece("Lanterns", "Bo Second", **teaching), book)
    make_piece("Ocean Waves", "Bo Third", **teaching)
    make_piece("Hush", "Bo Fourth", mood="calm", **teaching)
    assert {each.piece.title: each.reason for each in next_after_piece(played)} == {
        "Lanterns": "Same level. Another teaching piece, in the same book (Postcards).",
        "Ocean Waves": "Same level. Another piece about water.",
        "Hush": "Same level. Another teaching piece, in the same calm mood.",
    }


def test_composers_of_one_time_and_country_are_kin():
    late = {"era": "20th century", "published_level": 8}
    for name, born, country in [
        ("Far Later", 1923, "Hungary"),
        ("Far Away", 1865, "Russia"),
        ("Near Neighbour", 1870, "France"),
        ("Known Before", 1862, "France"),
    ]:
        played = make_piece(name, name, **late)
        Composer.objects.filter(name=name).update(born=born, country=country)
    assert titles(next_after_piece(played))[:2] == ["Near Neighbour", "Far Away"]


def test_another_world_is_offered_apart_and_never_fills_the_list():
    level = {"published_level": 7}
    rag = make_piece("Maple Rag", "Scott Joplin", style="ragtime", era="20th century", **level)
    make_piece("Frog Rag", "James Scott", style="ragtime", era="20th century", **level)
    make_piece("Gavotte", "Bach", style="classical", era="Baroque", renown=15, **level)
    advice = advice_after_piece(rag)
    assert (titles(advice.picks), titles(advice.changes)) == (["Frog Rag"], ["Gavotte"])
    assert advice.changes[0].reason == "Same level. For a change, a Baroque gavotte."


def test_a_jazz_arrangement_of_bach_is_no_change_from_bach():
    facts = {"era": "Baroque", "published_level": 5}
    make_piece("Swung", "Bach", style="jazz", is_arrangement=True, **facts)
    assert advice_after_piece(make_piece("Gavotte", "Bach", style="classical", **facts)) == Advice()


def test_christmas_music_follows_only_christmas_music():
    facts = {"era": "Modern", "published_level": 2}
    plain = make_piece("Hill Song", style="teaching", **facts)
    carol = make_piece("Holly Bough", style="christmas", **facts)
    make_piece("Bright Star", style="christmas", **facts)
    make_piece("Santa’s Sleigh", style="teaching", **facts)
    assert advice_after_piece(plain) == Advice()
    assert titles(next_after_piece(carol))[0] == "Bright Star"


def test_a_list_has_one_version_of_a_tune_and_none_of_the_tune_that_was_played():
    film = {"style": "film", "era": "Modern", "published_level": 3}
    played = make_piece("Sky Theme", is_arrangement=True, **film)
    make_piece("Sky Theme", is_arrangement=True, arranger="Unlinked", **film)
    tune = make_piece("Sea Theme")
    for arranger in ("First", "Second"):
        make_arrangement(tune, arranger, **film)
    make_piece("Sea Theme", is_arrangement=True, **film)
    assert titles(next_after_piece(played)) == ["Sea Theme"]


def test_the_next_book_of_a_method_is_a_step_up_though_both_are_level_0():
    played, *_ = (
        make_piece(title, style="teaching", listings=[("faber", grade)])
        for title, grade in [("Known", "primer"), ("Beside", "primer"), ("Above", "1")]
    )
    steps = {each.piece.title: each.reason.split(".")[0] for each in next_after_piece(played)}
    assert steps == {"Beside": "Same level", "Above": "A step up"}


def test_a_work_without_a_vector_stands_between_its_movements():
    sonata = make_piece("Sonata", published_level=5)
    for angle in (0, 90):
        make_piece("Movement", parent=sonata, angle=angle)
    for angle in (5, 45):
        make_piece(str(angle), angle=angle)
    assert titles(next_after_piece(sonata)) == ["45", "5"]


def test_a_films_song_is_followed_by_its_film_and_by_songs_before_themes():
    film = {"style": "film", "era": "Modern", "published_level": 2}
    song = make_piece("Hold On", "Ada First", collection="Thaw", mood="dramatic", **film)
    make_piece("Spy Theme", "Bo Second", mood="dramatic", **film)
    make_piece("Far Away", "Cy Third", **film)
    make_piece("Come and Play", "Di Fourth", collection="Thaw", mood="playful", **film)
    assert titles(next_after_piece(song)) == ["Come and Play", "Far Away", "Spy Theme"]


def test_a_game_is_kin_only_to_the_films_of_its_composers_generation():
    facts = {"era": "Modern", "published_level": 4, "mood": "lively"}
    for name, born, style in [("Old", 1920, "film"), ("New", 1980, "film"), ("Own", 1990, "games")]:
        played = make_piece(f"{name} Theme", name, style=style, **facts)
        Composer.objects.filter(name=name).update(born=born)
    assert titles(next_after_piece(played)) == ["New Theme"]


def test_a_composer_in_another_style_is_no_change_from_that_composer():
    make_piece("Swung", "Bach", style="jazz", era="Modern", published_level=5, is_arrangement=True)
    played = make_piece("Gavotte", "Bach", style="classical", era="Baroque", published_level=5)
    assert advice_after_piece(played).changes == []


@pytest.mark.parametrize(
    ("known", "title", "collection", "reason"),
    [
        ("Waltz No. 1", "Waltz No. 2", "Waltzes", "Another waltz by Haydn."),
        ("Dawn", "Stroll", "Postcards", "From the same set (Postcards)."),
        ("Prelude and Fugue I", "Prelude and Fugue II", "", "Another prelude and fugue by Haydn."),
    ],
)
def test_a_reason_names_a_set_once_and_a_form_in_full(known, title, collection, reason):
    book = make_book(collection or "Album")
    played, _ = pair = [
        make_piece(each, collection=collection, published_level=5) for each in (known, title)
    ]
    for piece in pair * bool(collection):
        put_in_book(piece, book)
    assert [each.reason for each in next_after_piece(played)] == [f"Same level. {reason}"]


def test_the_piece_that_was_played_is_recognised_and_not_suggested():
    played = make_piece("Played", angle=0)
    make_piece("Another", angle=40)
    take, unclear = (make_analysis(angle, recording=make_recording()) for angle in (5, 19))
    assert (recognise(take).piece, recognise(unclear)) == (played, None)
    assert titles(next_after_recording(take, recognise(take))) == ["Another"]


def test_a_recording_counts_from_its_rounded_level():
    for level in (3, 4, 5, 6):
        make_piece(str(level), angle=level, published_level=level)
    take = make_analysis(level=3.6, recording=make_recording())
    assert titles(next_after_recording(take, None)) == ["4", "5"]


def test_after_a_first_tune_come_a_methods_first_books_and_nothing_of_level_1():
    make_piece("Grade 1", angle=0, published_level=1)
    make_piece("Preparatory", angle=10, published_level=0)
    make_piece("Primer", listings=[("faber", "primer")])
    tune, piece = (make_analysis(level=level, recording=make_recording()) for level in (0, 0.4))
    assert titles(next_after_recording(tune, None)) == ["Primer", "Preparatory"]
    assert "Grade 1" in titles(next_after_recording(piece, None))


def test_a_reason_names_a_shared_technique_only_in_the_hand_that_has_it_in_both():
    left, right = (finding("broken-chords", hand=hand) for hand in ("left", "right"))
    make_piece("Same", "Muzio Clementi", techniques=[left, finding("octaves")])
    make_piece("Other", "Muzio Clementi", techniques=[right])
    take = make_analysis(recording=make_recording(), techniques=[left])
    after_take = next_after_recording(take, None)
    for same, other in (after_take, next_after_piece(make_piece(techniques=[left]))):
        assert same.reason.endswith(
            "the same broken chords in the left hand. "
            "It leans more on octave playing in the right hand."
        )
        assert "broken chords" not in other.reason


def test_a_technique_is_not_called_new_beside_a_piece_whose_notes_are_unknown():
    make_piece("Heard", techniques=[finding("trills")])
    (suggestion,) = next_after_piece(make_piece("Unheard", published_level=5))
    assert suggestion.reason == "Same level. More Haydn. Good for trills in the right hand."


def test_the_reasons_of_a_list_vary_where_the_facts_allow():
    facts = {"mood": "lyrical", "tonality": "A minor", "published_level": 5}
    played, *_ = (make_piece(f"Waltz No. {number}", **facts) for number in range(4))
    assert len({each.reason for each in next_after_piece(played)}) > 1
