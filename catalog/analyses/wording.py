"""An analysis in a teacher's words. Each sentence rests on a value that was measured."""

from collections.abc import Callable

from catalog.analyses.skills import Measures, Skill
from inference.excerpt import clock
from inference.explanation.findings import Explanation, Passage

_SIDES = ("left", "right")
CAUSES = {
    **{f"speed_{side}": f"quick notes in the {side} hand" for side in _SIDES},
    **{f"leaps_{side}": f"wide leaps in the {side} hand" for side in _SIDES},
    **{f"chords_{side}": f"changing chords in the {side} hand" for side in _SIDES},
    "independence": "both hands busy at once",
    "accidentals": "many notes outside the key",
}
_SPANS = (
    (0, "single notes only"),
    (7, "no more than a fifth"),
    (9, "a sixth"),
    (11, "a seventh"),
    (12, "an octave"),
    (14, "a ninth"),
)


def span_in_words(semitones: float) -> str:
    return next((words for widest, words in _SPANS if semitones <= widest), "a tenth")


def passage_place(passage: Passage) -> str:
    if passage.bars:
        return f"{'bars' if '–' in passage.bars else 'bar'} {passage.bars}"
    return f"{clock(passage.start)}–{clock(passage.end)}"


def sentences(findings: Explanation, profile: list[Skill]) -> list[str]:
    """What it asks most; then another demand, or else what comes easily; then where."""
    ranked = sorted(profile, key=lambda skill: -skill.percentile)
    chosen = [ranked[0], ranked[1] if ranked[1].percentile >= 70 else ranked[-1]] if ranked else []
    said = [f"{_FACTS[skill.name](findings)}: {_comparison(skill)}." for skill in chosen]
    hardest = findings.passages[0]
    cause = f", with {CAUSES[hardest.cause]}" if hardest.cause else ""
    return [
        *(said or [f"{_speed(findings)}."]),
        f"It is hardest at {passage_place(hardest)}{cause}.",
    ]


def _comparison(skill: Skill) -> str:
    more, less = _COMPARATIVES[skill.name]
    if skill.in_words == "as usual":
        return "about usual for this level"
    pieces = "almost any other piece" if skill.in_words.startswith("far") else "most pieces"
    return f"{more if skill.percentile > 50 else less} than {pieces} at this level"


def _busier(measures: Measures, what: str) -> tuple[str, float]:
    side = max(reversed(_SIDES), key=lambda side: measures[f"{what}_{side}"])
    return side, measures[f"{what}_{side}"]


def _count(number: float, thing: str) -> str:
    rounded = max(1, int(float(f"{number:.2g}") + 0.5))
    return f"{rounded:,} {thing}{'s' if rounded > 1 else ''}"


def _speed(findings: Explanation) -> str:
    side, speed = _busier(findings.measures, "speed")
    return f"The {side} hand keeps up about {_count(speed, 'note')} a second at its quickest"


def _leaps(findings: Explanation) -> str:
    side, leaps = _busier(findings.measures, "leaps")
    if leaps < 1:
        return "Neither hand leaps beyond a fifth as often as once a minute"
    return f"The {side} hand leaps beyond a fifth about {_count(leaps, 'time')} a minute"


def _chords(findings: Explanation) -> str:
    side, share = _busier(findings.measures, "chords")
    if share < 0.05:
        return "Each hand plays one note at a time, nearly throughout"
    return f"{share:.0%} of what the {side} hand plays is chords or double notes"


def _independence(findings: Explanation) -> str:
    busy = findings.measures["both_hands_busy"]
    if busy < 10:
        return "One hand mostly rests or holds while the other plays"
    return f"Even the quieter hand plays about {_count(busy, 'time')} a minute"


def _rhythm(findings: Explanation) -> str:
    changes = f"The note value changes on {findings.measures['rhythm_changes']:.0%} of the notes"
    syncopations = findings.notation.get("syncopations", 0)
    return f"{changes}, with {syncopations:.0f} syncopations" if syncopations > 4 else changes


def _reading(findings: Explanation) -> str:
    if not findings.notation:
        black, chromatic = (findings.measures[name] for name in ("black_keys", "chromatic"))
        return f"{black:.0%} of the notes are black keys, and {chromatic:.0%} of it is chromatic"
    fifths = findings.notation["sharps_or_flats"]
    signature = (
        _count(abs(fifths), "sharp" if fifths > 0 else "flat") if fifths else "no sharps or flats"
    )
    altered = findings.notation["altered_note_rate"]
    return f"The key signature has {signature}, and {altered:.0%} of the notes carry an accidental"


def _stamina(findings: Explanation) -> str:
    notes, seconds = (findings.measures[name] for name in ("notes", "seconds"))
    return f"There are about {_count(notes, 'note')} to play in {clock(seconds)}"


_FACTS: dict[str, Callable[[Explanation], str]] = {
    "Speed": _speed,
    "Leaps": _leaps,
    "Chords and stretch": _chords,
    "Independence of the hands": _independence,
    "Rhythm": _rhythm,
    "Reading": _reading,
    "Stamina": _stamina,
}
_COMPARATIVES = {
    "Speed": ("faster", "slower"),
    "Leaps": ("more jumping about", "less jumping about"),
    "Chords and stretch": ("fuller", "lighter"),
    "Independence of the hands": ("more to coordinate", "less to coordinate"),
    "Rhythm": ("a more varied rhythm", "a steadier rhythm"),
    "Reading": ("harder to read", "easier to read"),
    "Stamina": ("more", "fewer"),
}
