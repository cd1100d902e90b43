import pytest

from catalog.recommendations.after import advice_after_recording
from catalog.recommendations.clues import NEIGHBOURS
from tests.factories import finding, make_analysis, make_piece, make_recording

pytestmark = pytest.mark.django_db


def advice_after(name, **heard):
    recording = make_recording()
    recording.name = name
    recording.save()
    return advice_after_recording(make_analysis(recording=recording, **heard), None)


def reasons(suggestions):
    return {each.piece.title: each.reason for each in suggestions}


@pytest.fixture
def popular():
    facts = {"era": "Modern", "published_level": 5}
    make_piece("Cave Theme", "Kim Pixel", style="games", collection="Star Quest", **facts)
    make_piece("Hello Again", "Imagine Lanterns", style="pop", **facts)
    make_piece("Sofa Song", "Traditional", style="film", collection="Friends", **facts)
    make_piece("Minuet", angle=0)


@pytest.mark.usefixtures("popular")
@pytest.mark.parametrize(
    ("name", "first", "clue"),
    [
        ("Star_Quest_II - Boss.mid", "Cave Theme", "Star Quest"),
        ("imagine lanterns, new single.mp3", "Hello Again", "Imagine Lanterns"),
    ],
)
def test_a_files_name_leads_to_music_that_has_no_notes(name, first, clue):
    advice = advice_after(name)
    title, reason = next(iter(reasons(advice.picks).items()))
    assert (title, f"Your file’s name suggests {clue}: " in reason) == (first, True)
    assert ("Minuet" in reasons(advice.picks), "Minuet" in reasons(advice.changes)) == (False, True)


@pytest.mark.usefixtures("popular")
@pytest.mark.parametrize(
    "name", ["for a friend.mid", "Lantern dance.mid", "Traditional.mid", "pixel.mid", "123.mid", ""]
)
def test_a_stray_word_is_no_clue(name):
    assert reasons(advice_after(name).picks) == {"Minuet": "Same level. A Classical minuet."}


@pytest.mark.parametrize(("baroque", "is_followed"), [(NEIGHBOURS, True), (NEIGHBOURS // 2, False)])
def test_pieces_with_no_notes_follow_if_the_nearest_are_of_one_era(baroque, is_followed):
    for number in range(NEIGHBOURS):
        era = "Baroque" if number < baroque else "Romantic"
        make_piece(f"Air No. {number}", era=era, angle=number, estimate=1)
    make_piece("Gavotte", era="Baroque", style="classical", published_level=5)
    reason = "Same level. Your recording lies nearest to Baroque pieces: a Baroque gavotte."
    assert reasons(advice_after("take.mid").picks) == ({"Gavotte": reason} if is_followed else {})


def test_a_piece_that_shares_a_technique_comes_before_a_slightly_nearer_one():
    make_piece("Nearer", "Ada First", angle=40, techniques=[finding("octaves")])
    make_piece("Shared", "Bo Second", angle=65, techniques=[finding("trills")])
    picks = advice_after("take.mid", techniques=[finding("trills")]).picks
    assert picks[0].piece.title == "Shared"
