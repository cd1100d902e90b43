"""Laying a page's bars out in the order of playing, and joining tied notes."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from math import log2

from inference import limits
from inference.errors import UnusableInput
from inference.readers.scores.order import Stretch
from inference.readers.scores.page import Page, PageBar
from inference.readers.scores.strokes import Stroke
from inference.readers.scores.tempos import is_an_easing
from inference.readers.scores.written import Bar, Written, WrittenNote, beat_of

_HAIR = 1e-5  # quarter notes: more than rounding leaves
_LONGEST_TIE = 4  # quarter notes of gap, as when a spread chord is tied into its last note


def laid_out(page: Page, order: list[Stretch]) -> Written:
    written = Written(
        tempos=dict(_tempos(page.tempos.by_place, order)),
        printed_bars=len(page.bars),
        opening_tempo=page.tempos.opening,
        assumed=page.tempos.assumed,
        has_two_staves=page.has_two_staves,
        piano_share=page.piano_share,
    )
    names = [bar.name[:8] for bar in page.bars]
    numbered = len(set(names)) > 0.8 * len(names)  # unmeasured music calls every bar 0
    ties, last = _Ties(written.notes), None
    for bar, first, until, bar_line in _passes_through_bars(page.bars, order):
        if (bar.start, first) != last:
            full = 4 * bar.metre[0] / bar.metre[1]
            downbeat = bar_line if written.bars else min(0, bar.end - bar.start - full)
            name = bar.name[:8] if numbered else ""
            start = round(bar_line + first, 6)
            beat = beat_of(bar.metre)
            signs = bar.printed[0].sharps, any(part.has_fermata for part in bar.printed)
            eases = any(is_an_easing(mark) for part in bar.printed for _, mark in part.marks)
            written.bars.append(
                Bar(name, bar.place, start, downbeat, beat, bar.metre, *signs, eases)
            )
            _add_marks(written, bar)
        last = bar.start, until
        closing = bar.end - bar.start - _HAIR  # grace notes may follow a bar's last note
        for stroke, right in bar.strokes:
            if first - _HAIR <= min(stroke.start, closing - _HAIR) < until - _HAIR:
                ties.add(stroke, round(bar_line + stroke.start, 6), written.bars[-1], right)
    if not written.notes:
        raise UnusableInput("The score holds no notes.")
    return written


def _passes_through_bars(
    bars: list[PageBar], order: list[Stretch]
) -> list[tuple[PageBar, float, float, float]]:
    """Lists the bars as played, each with the part that is played and the time of its bar line."""
    starts, passes = [bar.start for bar in bars], []
    now, marks = 0.0, 0
    for start, end in order:
        for bar in bars[bisect_right(starts, start) - 1 : bisect_left(starts, end)]:
            part = max(start, bar.start) - bar.start, min(end, bar.end) - bar.start
            passes.append((bar, *part, now + bar.start - start))
            marks += max(
                1, len(bar.strokes), *(len(each.rests) + len(each.marks) for each in bar.printed)
            )
            limits.check_notes(marks)
        now += end - start
    return passes


def _tempos(by_place: dict[float, float], order: list[Stretch]) -> Iterator[tuple[float, float]]:
    """Yields each tempo with its time, in the order of playing.

    Going back, the music takes the tempo that it had there. Leaping on, it keeps its own.
    """
    places = sorted(by_place)
    on_arrival: dict[float, float] = {}
    now, tempo, reached, changes = 0.0, by_place[0], 0.0, 0
    for start, end in order:
        on_arrival.setdefault(start, tempo)
        tempo = on_arrival[start] if start < reached else tempo
        yield round(now, 6), tempo
        for place in places[bisect_left(places, start) : bisect_left(places, end)]:
            tempo = by_place[place]
            limits.check_notes(changes := changes + 1)
            yield round(now + place - start, 6), tempo
        now, reached = now + end - start, end


def _add_marks(written: Written, bar: PageBar) -> None:
    written.key_signatures += bar.printed[0].keys
    for part in bar.printed:
        written.rests += [round(length, 6) for _, length in part.rests]
        written.dynamics += [
            str(dynamic.tag)
            for _, mark in sorted(part.marks, key=lambda each: each[0])
            for dynamic in mark.iterfind("direction-type/dynamics/*")
        ]


class _Ties:
    """Adds each stroke to `notes`, or lengthens the note that is tied to it."""

    def __init__(self, notes: list[WrittenNote]) -> None:
        self.notes = notes
        self.waiting: dict[tuple[int, bool], tuple[int, float, Bar]] = {}  # index, end and last bar

    def add(self, stroke: Stroke, start: float, bar: Bar, right: bool) -> None:
        if stroke.tied_over and (held := self._held(stroke.pitch, right, start)):
            index, _, last_bar = held
            note = self.notes[index]
            self.notes[index] = replace(
                note,
                length=round(max(note.length, start + stroke.length - note.start), 6),
                plain=False,
                ties_within_bars=note.ties_within_bars + (bar is last_bar),
                ties_across_bars=note.ties_across_bars + (bar is not last_bar),
                ornament=note.ornament or stroke.ornament,
            )
        else:
            index = len(self.notes)
            self.notes.append(_note(stroke, start, bar, right))
        if stroke.tied_on:
            self.waiting[stroke.pitch, right] = index, start + stroke.length, bar

    def _held(self, pitch: int, right: bool, start: float) -> tuple[int, float, Bar] | None:
        """Takes the note that waits for this tie, which may cross from the other staff."""
        for hand in (right, not right):
            if (held := self.waiting.get((pitch, hand))) and start - held[1] <= _LONGEST_TIE:
                return self.waiting.pop((pitch, hand))
        return None


def _note(stroke: Stroke, start: float, bar: Bar, right: bool) -> WrittenNote:
    return WrittenNote(
        start=start,
        length=round(stroke.length, 6),
        pitch=stroke.pitch,
        right=right,
        bar=bar,
        graces_to_go=stroke.graces_to_go,
        accidental=stroke.accidental,
        tuplet=stroke.tuplet,
        plain=stroke.length <= 0 or round(log2(stroke.length), 3).is_integer(),
        ties_within_bars=0,
        ties_across_bars=0,
        articulations=stroke.articulations,
        ornament=stroke.ornament,
    )
