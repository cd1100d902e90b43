"""The score and the sound that home gets for a work, at the bars, hands and tempo that were set."""

from dataclasses import dataclass
from functools import cached_property
from statistics import median
from uuid import UUID

from django.http import Http404
from django.shortcuts import get_object_or_404

from catalog.analyses.models import Analysis
from catalog.editing.playing import may_play, videos_of, whole_analysis
from catalog.engraving.models import Engraving
from catalog.lessons.models import END, Hands, LessonEntry
from catalog.pieces.models import Piece
from catalog.pieces.visibility import is_public
from catalog.plumbing.jobs import Status
from catalog.renditions.models import Rendition
from catalog.studio.models import Pupil
from catalog.takes.references import reference_of, references_of
from inference.bars import Bars

SLOWEST, FASTEST = 20, 150  # per cent, as the score's page has them


@dataclass(frozen=True)
class Music:
    entry: LessonEntry

    @cached_property
    def piece(self) -> Piece | None:
        piece = self.entry.work.piece
        return piece if piece and is_public(piece) else None

    @cached_property
    def chosen(self) -> Rendition | None:
        """What takes are set against, but not the teacher's playing, which is heard as it is."""
        reference = reference_of(self.entry.work)
        is_open = reference and (reference.recording_id or self.piece)
        return reference if reference and is_open and not reference.transcriber else None

    @cached_property
    def analysis(self) -> Analysis | None:
        """Of the notes that were chosen for this pupil, or else of any that everybody may hear."""
        if self.chosen:
            return self.chosen.analyses.defer("vector").order_by("created").last()
        return whole_analysis(self.piece) if self.piece else None

    @cached_property
    def rendition(self) -> Rendition | None:
        bare = Rendition.objects.defer("content", "notes")
        return bare.get(pk=self.analysis.rendition_id) if self.analysis else None

    @property
    def is_brought(self) -> bool:
        return bool(self.chosen and self.chosen.recording_id)

    @property
    def has_score(self) -> bool:
        return bool(self.chosen and self.chosen.is_score)

    @property
    def has_video(self) -> bool:
        return bool(self.piece and self.piece.sound and videos_of([self.piece.pk]).exists())

    @cached_property
    def bars(self) -> Bars | None:
        return Bars(**self.rendition.bars) if self.rendition and self.rendition.bars else None

    @cached_property
    def passage(self) -> range | None:
        """The steps of the bars that were set, if the score has them."""
        if not (self.bars and (asked := self.entry.first_bars)):
            return None
        names = self.bars.names
        first, last = asked[0], names[-1] if asked[1] == END else asked[1]
        if first not in names or last not in names[(start := names.index(first)) :]:
            return None
        return range(start, names.index(last, start) + 1)

    @cached_property
    def speed(self) -> float | None:
        """The tempo that was set, in per cent of the score's own in those bars."""
        if not (self.entry.tempo and self.bars and (tempos := self.bars.tempos)):
            return None
        return (
            100 * self.entry.tempo / median(tempos[i] for i in self.passage or range(len(tempos)))
        )

    @property
    def query(self) -> dict[str, str | int]:
        """What the score's page is asked to practise."""
        asked: dict[str, str | int] = {}
        if self.bars and self.passage:
            ends = (self.bars.names[self.passage[end]] for end in (0, -1))
            asked["bars"] = "-".join(dict.fromkeys(ends))
        if self.entry.hands in (Hands.LEFT, Hands.RIGHT):
            asked["hand"] = self.entry.hands
        if self.speed:
            asked["speed"] = min(max(round(self.speed), SLOWEST), FASTEST)
        return asked

    @property
    def shortfalls(self) -> list[str]:
        """Says where the player cannot do as the lesson asks."""
        said = []
        if self.entry.first_bars and not self.passage:
            said.append("These bar numbers are not in this copy, so the whole piece plays.")
        if self.entry.tempo and not self.speed:
            said.append("It plays at its own speed. Use a metronome for yours.")
        elif self.speed and not SLOWEST <= round(self.speed) <= FASTEST:
            said.append("It plays as near to your metronome mark as it can.")
        return said


def check_picture(pupil: Pupil, id: UUID) -> None:
    """Answers 404 unless the engraving was brought for the pupil, or is a free one of theirs."""
    done = Engraving.objects.filter(status=Status.DONE)
    if done.filter(pk=id, rendition__in=references_of(pupil)).exists():
        return
    bare = Rendition.objects.defer("content", "notes", "bars")
    rendition = get_object_or_404(bare, engravings__in=done.filter(pk=id))
    piece = rendition.piece
    is_free = piece and is_public(piece) and may_play(piece, rendition.source)
    if not (is_free and pupil.works.filter(piece=piece).exists()):
        raise Http404
