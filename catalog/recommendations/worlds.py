"""How near styles, eras, forms and moods lie to one another, as a teacher would judge it."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from catalog.naming.audiences import Audience
from catalog.naming.styles import Mood, Style
from inference.eras import Era

KINDRED = 0.55  # from this nearness on, two pieces are of one world
# In these the period tells more than the style does. An unlabelled piece is taken for classical.
BY_PERIOD = ("", Style.CLASSICAL, Style.STUDY)
# In these a collection is a film, a game or a show, whoever wrote each number.
OF_A_SHOW = (Style.FILM, Style.GAMES, Style.MUSICALS)
# Between two of these only a generation makes kin: a game's music is no nearer to Sinatra's films.
POPULAR = (*OF_A_SHOW, Style.POP)
# A tango is at home among Latin music, whoever wrote it.
STYLE_OF_GENRE = {
    **dict.fromkeys(("tango", "habanera", "milonga", "samba", "bossa nova"), Style.LATIN),
    **dict.fromkeys(("rumba", "mambo", "beguine", "calypso"), Style.LATIN),
    **dict.fromkeys(("blues", "boogie"), Style.JAZZ),
    "Rag": Style.RAGTIME,
}
_STYLES = {
    (Style.CLASSICAL, Style.STUDY): 0.8,
    (Style.CLASSICAL, Style.TEACHING): 0.65,
    (Style.CLASSICAL, Style.MINIMALIST): 0.4,
    (Style.STUDY, Style.TEACHING): 0.65,
    (Style.TEACHING, Style.FOLK): 0.55,
    (Style.TEACHING, Style.JAZZ): 0.45,
    (Style.TEACHING, Style.MINIMALIST): 0.45,
    (Style.JAZZ, Style.RAGTIME): 0.62,
    (Style.JAZZ, Style.LATIN): 0.58,
    (Style.JAZZ, Style.MUSICALS): 0.5,
    (Style.JAZZ, Style.POP): 0.45,
    (Style.RAGTIME, Style.LATIN): 0.45,
    (Style.POP, Style.FILM): 0.65,
    (Style.POP, Style.MUSICALS): 0.6,
    (Style.POP, Style.MINIMALIST): 0.45,
    (Style.POP, Style.GAMES): 0.4,
    (Style.FILM, Style.MUSICALS): 0.7,
    (Style.FILM, Style.GAMES): 0.7,
    (Style.FILM, Style.MINIMALIST): 0.6,
    (Style.GAMES, Style.MINIMALIST): 0.5,
    (Style.FOLK, Style.HYMN): 0.58,
    (Style.HYMN, Style.CHRISTMAS): 0.5,
}
_ERAS = {
    (Era.BAROQUE, Era.CLASSICAL): 0.45,
    (Era.CLASSICAL, Era.ROMANTIC): 0.4,
    (Era.ROMANTIC, Era.TWENTIETH_CENTURY): 0.45,
    (Era.TWENTIETH_CENTURY, Era.MODERN): 0.6,
}
_FORM_FAMILIES = (
    {"Minuet", "Dance", "Suite", "Air"},
    {"Waltz", "Mazurka", "Polonaise"},
    {"Sonata", "Sonatina", "Rondo", "Variations"},
    {"Invention", "Fugue"},
    {"Invention", "Prelude"},
    {"Étude", "Toccata"},
    {"Étude", "Prelude"},
    {"Nocturne", "Romance", "Barcarolle", "Lullaby", "Intermezzo"},
    {"Impromptu", "Intermezzo", "Arabesque", "Bagatelle"},
    {"Ballade", "Scherzo", "Fantasia", "Rhapsody", "Polonaise"},
    {"Rag", "Blues or boogie"},
)
_QUIET = {Mood.CALM, Mood.LYRICAL, Mood.SAD}
_MOOD_FAMILIES = (
    _QUIET,
    {Mood.PLAYFUL, Mood.LIVELY},
    {Mood.GRAND, Mood.DRAMATIC},
    {Mood.MYSTERIOUS, Mood.SAD},
    {Mood.MYSTERIOUS, Mood.DRAMATIC},
    {Mood.LIVELY, Mood.DRAMATIC},
)
_FAR, _UNKNOWN_ERA = 0.15, 0.7


def style_nearness(one: str, other: str) -> float:
    return _looked_up(_STYLES, one or Style.CLASSICAL, other or Style.CLASSICAL)


def era_nearness(one: str, other: str) -> float:
    return _looked_up(_ERAS, one, other) if one and other else _UNKNOWN_ERA


@cache
def form_nearness(one: str, other: str) -> float:
    if not (one and other):
        return 0
    if one == other:
        return 0.55 if one == "Dance" else 1  # which dance, the title tells
    return 0.5 * any({one, other} <= family for family in _FORM_FAMILIES)


def mood_nearness(one: str, other: str) -> float:
    """From -1, for a quiet piece beside a loud one, to 1."""
    if not (one and other):
        return 0
    if one == other:
        return 1
    if any({one, other} <= family for family in _MOOD_FAMILIES):
        return 0.4
    return -1 if (one in _QUIET) != (other in _QUIET) else -0.3


def audience_nearness(known: str, other: str) -> float:
    """From -2, between a child's piece and an adult's, to 1. Music for anyone may be an adult's."""
    if known and other:
        return 1 if known == other else -2
    return -1 if other == Audience.CHILD else 0


@cache
def world_nearness(style: str, era: str, other_style: str, other_era: str) -> float:
    """From 0 to 1, by the labels alone."""
    is_dated = style in BY_PERIOD or other_style in BY_PERIOD
    period = era_nearness(era, other_era)
    return style_nearness(style, other_style) * (period if is_dated else max(period, 0.9))


def _looked_up(table: Mapping[Any, float], one: str, other: str) -> float:
    return 1 if one == other else table.get((one, other)) or table.get((other, one), _FAR)
