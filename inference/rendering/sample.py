"""A little minuet of our own.

`python -m inference.rendering.sample static` writes its score, a recording, and a learner's take.
"""

import re
import sys
from pathlib import Path

import numpy as np

from inference.notes import Array, Notes
from inference.rendering.banks import modelled_piano, pitch_of
from inference.rendering.mp3 import write_mp3

BEAT, LEAD_IN = 0.5, 0.4  # seconds
# A note lasts a quaver, and each "-" holds it for one more.
RIGHT_HAND = """
    A4 - F4 G4 A4 C5    A#4 - G4 - G4 -     G4 - E4 F4 G4 A#4   A4 - F4 - C5 -
    D5 - F5 E5 D5 C5    C5 - A4 - F4 -      A#4 A4 G4 A4 A#4 D5 C5 - - - - -
    G4 - C5 D5 E5 C5    F5 - D5 - B4 -      E5 D5 C5 B4 A4 B4   C5 - G4 - A#4 -
    A4 - F4 G4 A4 C5    D5 - A#4 - G4 -     A4 C5 A#4 G4 F4 E4  F4 - - - - -
"""
LEFT_HAND = """
    F3 - - - - -        G3 - - - A#3 -      C4 - - - C3 -       F3 - - - A3 -
    A#3 - - - - -       A3 - - - - -        G3 - - - F3 -       E3 - G3 - C3 -
    E3 - - - C3 -       D3 - F3 - G3 -      C4 - F3 - G3 -      E3 - - - C3 -
    F3 - - - A3 -       A#3 - - - A#2 -     C3 - - - C3 -       F3 - C3 - F2 -
"""
_SCORE = """<?xml version="1.0" encoding="UTF-8"?>
<score-partwise version="4.0"><work><work-title>Minuet in F</work-title></work>
<part-list><score-part id="P"><part-name>Piano</part-name></score-part></part-list>
<part id="P">
{}</part></score-partwise>
"""
_OPENING = f"""<attributes><divisions>2</divisions><key><fifths>-1</fifths></key>
<time><beats>3</beats><beat-type>4</beat-type></time><staves>2</staves>
<clef number="1"><sign>G</sign><line>2</line></clef>
<clef number="2"><sign>F</sign><line>4</line></clef></attributes>
<direction placement="above"><direction-type><words>Allegretto</words></direction-type>
<sound tempo="{60 / BEAT:.0f}"/></direction>"""
_CLOSE = "<barline><bar-style>light-heavy</bar-style></barline>"
_VALUES = {
    1: "<type>eighth</type>",
    2: "<type>quarter</type>",
    4: "<type>half</type>",
    6: "<type>half</type><dot/>",
}


def minuet() -> Notes:
    rows = []
    for part, velocity in ((RIGHT_HAND, 80), (LEFT_HAND, 58)):
        for quaver, name in enumerate(part.split()):
            if name != "-":
                rows.append([quaver, quaver, pitch_of(name), velocity + 8 * (quaver % 6 == 0)])
            rows[-1][1] += 1
    onset, offset, pitch, force = np.array(rows).T
    return Notes.of(onset, offset - 0.1, pitch, force).stretched(BEAT / 2).shifted(LEAD_IN)


def minuet_with_slips() -> Notes:
    """Is slower, with a wrong note in bar 7, a wait before bar 9, and bar 14 played twice."""
    notes = minuet().shifted(-LEAD_IN)
    bar = np.floor(notes.onset / (3 * BEAT) + 1e-6) + 1
    pitch = notes.pitch.copy()
    pitch[np.flatnonzero((bar == 7) & (pitch == pitch_of("A#4")))[0]] += 1
    order = np.append(np.flatnonzero(bar <= 14), np.flatnonzero(bar >= 14))
    is_after_the_restart = np.arange(len(order)) >= (bar <= 14).sum()
    delay = 1.0 * (bar[order] >= 9) + (3 * BEAT + 0.4) * is_after_the_restart
    delay += np.random.default_rng(1).normal(LEAD_IN, 0.01, len(order))
    onset, offset = notes.onset[order] + delay, notes.offset[order] + delay
    return Notes.of(onset, offset, pitch[order], notes.velocity[order]).stretched(1.25)


def minuet_score() -> str:
    """Returns it as MusicXML, in F major."""
    hands = [np.reshape(part.split(), (-1, 6)).tolist() for part in (RIGHT_HAND, LEFT_HAND)]
    bars = [
        f'<measure number="{number}">{_OPENING * (number == 1)}\n{_staff(right, 1)}'
        f"<backup><duration>6</duration></backup>\n{_staff(left, 2)}"
        f"{_CLOSE * (number == len(hands[0]))}</measure>\n"
        for number, (right, left) in enumerate(zip(*hands, strict=True), 1)
    ]
    return _SCORE.format("".join(bars))


def _staff(quavers: list[str], staff: int) -> str:
    notes = ""
    for name, held in re.findall(r"(\w#?\d)(-*)", "".join(quavers)):
        step, alter = ("B", -1) if name.startswith("A#") else (name[0], 0)
        notes += (
            f"<note><pitch><step>{step}</step><alter>{alter}</alter><octave>{name[-1]}</octave>"
            f"</pitch><duration>{len(held) + 1}</duration><voice>{staff}</voice>"
            f"{_VALUES[len(held) + 1]}<staff>{staff}</staff></note>\n"
        )
    return notes


def record_minuet(notes: Notes | None = None) -> Array:
    rng, notes = np.random.default_rng(3), notes or minuet()
    audio = modelled_piano(rng).play(notes, notes.end + 1, rng)
    return audio * (0.7 / np.abs(audio).max())


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    (folder / "sample-minuet.musicxml").write_text(minuet_score(), encoding="utf-8")
    for name, played in (("sample-minuet", minuet()), ("sample-minuet-take", minuet_with_slips())):
        write_mp3(record_minuet(played), folder / f"{name}.mp3", bit_rate=48_000)
