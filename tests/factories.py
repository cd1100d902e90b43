from dataclasses import asdict, replace
from uuid import uuid4

import numpy as np
from django.core.files.base import ContentFile

from catalog.editing.pieces import add_pieces
from catalog.editing.settling import settle
from catalog.models import Analysis, Book, Composer, Edit, Piece, Rendition, Syllabus, User
from catalog.naming.identity import slug
from catalog.recordings.uploads import submit_recording
from catalog.studio.pupils import add_pupil
from inference.explanation.findings import Explanation, Passage
from inference.levels import OVERVIEW_SIZE
from inference.techniques.findings import Finding, Place, Technique
from tests.music import SAMPLE

FINDINGS = Explanation(
    start=0,
    end=60,
    curve=[0, 9, 3],
    passages=[Passage(20, 30, "leaps", "left")],
    measures={
        "speed_left": 2,
        "speed_right": 4,
        "leaps_left": 24,
        "leaps_right": 3,
        "chords_left": 0.5,
        "chords_right": 0,
        "span": 12,
        "hands_known": 1,
        "octaves": 0,
        "both_hands_busy": 90,
        "rhythm_changes": 20,
        "chromatic": 0.1,
        "black_keys": 0.2,
        "notes": 1234,
        "seconds": 60,
    },
)


def finding(name, strength=0.8, hand="right", places=((10, 16),), share=0.2, **more):
    """Each place is its start and end, and then any bars."""
    places = [Place(start, end, hand, *bars) for start, end, *bars in places]
    return Finding(Technique(name), strength, share, hand, places, **more)


def make_user(name="ada", **fields):
    return User.objects.create_user(name, f"{name}@example.org", **fields)


def make_pupil(name="Mia", teacher=None, **fields):
    pupil = add_pupil(teacher or make_user(f"teacher-of-{slug(name)}"), name)
    for field, value in fields.items():
        setattr(pupil, field, value)
    pupil.save()
    return pupil


def make_composer(name, **facts):
    given, _, surname = name.rpartition(" ")
    facts |= {"name": name, "sort_name": f"{surname}, {given}"}
    return Composer.objects.get_or_create(key=slug(name), defaults=facts)[0]


def make_piece(
    title="Minuet",
    composer="Joseph Haydn",
    *,
    angle=None,
    estimate=5.0,
    encoder="e",
    measures=None,
    listings=(),
    techniques=(),
    **fields,
):
    """With `angle`, it is analysed: its vector lies that many degrees round a circle."""
    piece = Piece(
        key=str(uuid4()),
        title=title,
        composer=make_composer(composer),
        **{"era": "Classical"} | fields,
    )
    add_pieces([piece], Edit.Source.STARTER)
    if angle is not None or techniques:
        make_analysis(angle or 0, estimate, encoder, measures, piece=piece, techniques=techniques)
    for board, grade in listings:
        piece.listings.create(board=board, grade=grade, source="The board")
    settle([piece.pk])
    return Piece.objects.get(pk=piece.pk)


def make_arrangement(tune, arranger="", book=None, page=None, **fields):
    names = {"title": tune.title, "composer": tune.composer.name, "catalogue": tune.catalogue}
    piece = make_piece(parent=tune, is_arrangement=True, arranger=arranger, **names | fields)
    return put_in_book(piece, book, page=page) if book else piece


def make_book(title="First Album", **facts):
    return Book.objects.create(key=slug(title), title=title, source="Its contents page", **facts)


def put_in_book(piece, book, **place):
    """A method's book gives the piece its level too."""
    book.entries.create(piece=piece, **place)
    if book.rung and book.ladder.is_method:
        piece.listings.get_or_create(board=book.board, grade=book.grade, source="Its book")
    settle([piece.pk])
    return Piece.objects.get(pk=piece.pk)


def make_syllabus(board="abrsm", edition="2025–26", course="", **facts):
    syllabus = Syllabus(board=board, edition=edition, course=course, **facts)
    syllabus.key = f"{syllabus.series_key}-{slug(edition)}"
    syllabus.source = f"{syllabus.series} syllabus, {edition}"
    syllabus.save()
    return Syllabus.objects.get(pk=syllabus.pk)


def put_on_list(piece, syllabus, grade, list_name="", **place):
    place |= {"board": syllabus.board, "source": syllabus.source, "syllabus": syllabus}
    piece.listings.create(grade=grade, list_name=list_name, **place)
    settle([piece.pk])
    return Piece.objects.get(pk=piece.pk)


def make_analysis(
    angle=0,
    level=5.0,
    encoder="e",
    measures=None,
    *,
    piece=None,
    recording=None,
    techniques=(),
    **read,
):
    """Of the recording's rendition, or of a new one of the piece. `read` is for the rendition."""
    rendition = recording.rendition if recording else Rendition(piece=piece, source="A test")
    vars(rendition).update(read, status="done")
    rendition.save()
    vector = np.pad([np.cos(np.radians(angle)), np.sin(np.radians(angle))], (0, 254))
    return Analysis.objects.create(
        level=level,
        low=4,
        high=6,
        chances=[1 / 11] * 11,
        seconds=60,
        vector=vector,
        overview=np.zeros(OVERVIEW_SIZE),
        explanation=asdict(replace(FINDINGS, techniques=list(techniques)))
        | {"measures": FINDINGS.measures | (measures or {})},
        encoder=encoder,
        head="h",
        rendition=rendition,
        recording=recording,
    )


def make_recording(content=None, owner=None):
    file = ContentFile(SAMPLE.read_bytes() if content is None else content, "take.mp3")
    return submit_recording(file, owner or uuid4())
