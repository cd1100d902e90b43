from uuid import uuid4

import pytest

from catalog.models import Piece
from catalog.naming.audiences import audience_of
from catalog.students.hands import within_span
from catalog.students.repertoire import student_for
from catalog.students.standing import Standing
from catalog.students.tastes import own_book, state_tastes
from tests.factories import make_book, make_piece, put_in_book

ADULTS, CHILDRENS = "Adult Piano Adventures, Book 1", "Piano Adventures Lesson Book, Level 2A"


def titles(condition):
    return set(Piece.objects.filter(condition).values_list("title", flat=True))


@pytest.mark.parametrize(
    ("title", "style", "level", "is_arrangement", "books", "audience"),
    [
        ("Greensleeves", "folk", 1, True, [ADULTS], "adult"),
        ("Greensleeves", "folk", 1, True, [ADULTS, "PlayTime Piano Favorites"], ""),
        ("Whirling Leaves", "teaching", 0, False, [CHILDRENS], "child"),
        ("Tomorrow", "musicals", 2, True, ["FunTime Piano Kids’ Songs"], "child"),
        ("Minuet in G", "classical", 2, False, [CHILDRENS], ""),
        ("Minuet in G", "classical", 2, False, [ADULTS], ""),
        ("Stegosaurus Stomp", "teaching", 1, False, [], "child"),
        ("Old MacDonald Had a Farm", "folk", 0, True, [], "child"),
        ("Old MacDonald Had a Farm", "folk", 0, True, [ADULTS], "adult"),
        ("The Sick Doll", "classical", 2, False, [], ""),
        ("Dragon Dance", "teaching", 7, False, [], ""),
        ("Chant", "teaching", 1, False, [], ""),
    ],
)
def test_who_a_piece_is_for(title, style, level, is_arrangement, books, audience):
    assert audience_of(title, style, level, is_arrangement=is_arrangement, books=books) == audience


def test_music_for_the_other_age_is_left_out_unless_it_is_in_their_own_book(db):
    student, adults = student_for(uuid4()), make_book(ADULTS)
    make_piece("Minuet", published_level=1)
    make_piece("Bunny Hop", style="teaching", published_level=1)
    put_in_book(make_piece("Shenandoah", is_arrangement=True, published_level=1), adults)
    assert titles(Standing(student).allowed) == {"Minuet", "Bunny Hop", "Shenandoah"}
    state_tastes(student, {"audience": "adult"})
    assert titles(Standing(student).allowed) == {"Minuet", "Shenandoah"}
    state_tastes(student, {"audience": "child"})
    assert titles(Standing(student).allowed) == {"Minuet", "Bunny Hop"}
    own_book(student, adults)
    assert titles(Standing(student).allowed) == {"Minuet", "Bunny Hop", "Shenandoah"}


def test_small_hands_keep_the_unmeasured_pieces_that_are_likely_to_fit(db):
    make_piece("Gavotte", era="Baroque", published_level=5)
    make_piece("Sea Mist", era="Modern", style="teaching", published_level=6)
    make_piece("Nocturne", era="Romantic", published_level=7)
    make_piece("Octave Study", era="Romantic", published_level=2)
    make_piece("Wide", era="Baroque", published_level=1, angle=0, measures={"span": 14})
    make_piece("Narrow", era="Romantic", published_level=9, angle=0, measures={"span": 9})
    assert titles(within_span(11)) == {"Gavotte", "Sea Mist", "Narrow"}
    assert titles(~within_span(12)) == {"Wide"}


@pytest.mark.parametrize(
    ("measured", "hand", "is_kept"), [(16, 12, False), (12, 12, True), (9, 9, True), (12, 9, False)]
)
def test_a_composers_measured_pieces_speak_for_their_others(db, measured, hand, is_kept):
    for _ in range(4):
        make_piece(published_level=7, angle=0, measures={"span": measured})
    make_piece("Unmeasured", published_level=7)
    assert ("Unmeasured" in titles(within_span(hand))) == is_kept
