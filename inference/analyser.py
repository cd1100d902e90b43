"""The whole way from a file to its level."""

import logging
from collections.abc import Callable
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch

from inference import limits
from inference.analysis import Analysis
from inference.devices import choose_device, copy_to_cpu
from inference.doubts import Doubt
from inference.errors import BadSetting, TooLittleMusic, UnusableInput
from inference.excerpt import WHOLE, Excerpt
from inference.explanation.effort import PassageModel
from inference.explanation.explain import explain
from inference.grading.features import Features, Reading
from inference.grading.grader import Grader
from inference.grading.head import PLAINLY_EASY
from inference.notes import Array, Notes
from inference.performance import Performance, holds_notes, read_performance
from inference.readers.audio import SAMPLE_RATE, decode
from inference.transcription import Progress, Transcriber, ignore_progress
from inference.transcription.builtin import BuiltinTranscriber
from inference.transcription.distortion import is_too_distorted
from inference.weights import SHIPPED

logger = logging.getLogger(__name__)
T = TypeVar("T")

SHORT_SECONDS = 15
SHORT_FROM_LEVEL = 2.5  # a beginner's piece may well be that short


class Analyser:
    """Loads the models once. Methods raise `UnusableInput` for what cannot be graded."""

    def __init__(
        self, device: str = "auto", transcriber: str = "builtin", weights: Path = SHIPPED
    ) -> None:
        self.device = choose_device(device)
        self.grader = Grader.load(weights, self.device)
        self.passage_model = PassageModel.load(weights)
        self.transcriber = self._load_transcriber(transcriber, weights)
        self._transcriber_source = transcriber, weights

    def analyse(
        self,
        path: Path,
        progress: Progress = ignore_progress,
        *,
        excerpt: Excerpt = WHOLE,
        tempo: float | None = None,
    ) -> Analysis:
        """Grades a recording, a MIDI file or a score, told apart by its content.

        `tempo`, in quarter notes a minute, is for a score that has no mark of its own.
        Without it, such a score is played at the tempo that its words imply.
        """
        if holds_notes(path):
            return self.analyse_performance(read_performance(path, tempo).during(excerpt))
        audio = decode(path)
        return self._wherever_it_fits(
            lambda models: models.grade(models.listen(audio, progress, excerpt))
        )

    def analyse_edition(self, path: Path, pace: float | None) -> Analysis:
        """Grades any file that `read_performance` reads, at the pace that its piece has."""
        return self.analyse_performance(read_performance(path, pace=pace))

    def analyse_notes(self, notes: Notes) -> Analysis:
        return self.analyse_performance(Performance(notes, notes.end))

    def analyse_performance(self, performance: Performance) -> Analysis:
        return self._wherever_it_fits(lambda models: models.grade(performance))

    def hear(self, path: Path, progress: Progress = ignore_progress) -> Performance:
        """Returns the notes of a recording, a MIDI file or a score, and grades nothing."""
        if holds_notes(path):
            return read_performance(path)
        audio = decode(path)
        return self._wherever_it_fits(lambda models: models.listen(audio, progress))

    def listen(
        self, audio: Array, progress: Progress = ignore_progress, excerpt: Excerpt = WHOLE
    ) -> Performance:
        start, end = excerpt.within(len(audio) / SAMPLE_RATE)
        audio = audio[round(start * SAMPLE_RATE) : round(end * SAMPLE_RATE)]
        _check_long_enough(end - start)
        notes, presence = self.transcriber.transcribe(audio, progress)
        if len(notes) >= limits.MIN_NOTES and is_too_distorted(audio):  # a hum has no notes
            raise UnusableInput(
                "The recording is too distorted to judge. "
                "Record it again with the microphone further away, or its level lower."
            )
        if not presence.is_piano:
            raise UnusableInput(
                "This does not sound like a solo piano. Is it speech, noise or another instrument?"
            )
        notes = notes[presence.covers(notes.onset)].shifted(start)
        return Performance(notes, end - start, presence.is_all_piano, self.transcriber.name)

    def grade(self, performance: Performance) -> Analysis:
        notes = performance.notes
        if len(notes) < limits.MIN_NOTES:
            raise TooLittleMusic(
                f"There are too few notes to judge: {len(notes)} of the {limits.MIN_NOTES} needed."
            )
        reading = Reading.of(notes, self.grader.hands)
        if len(np.unique(reading.notes.onset)) < limits.MIN_CHORDS:
            raise TooLittleMusic("There are too few notes to judge: these are only a few chords.")
        seconds = min(notes.end - notes.onset[0], performance.seconds)
        if seconds < limits.MIN_SECONDS_OF_A_TUNE:
            _check_long_enough(seconds)
        embedding, head = self.grader.embed(Features.of(reading)), self.grader.head
        estimate, score = head.estimate(embedding), performance.score
        if estimate.level >= PLAINLY_EASY:
            _check_long_enough(seconds)
        assumed = score.assumed if score else None
        doubts = {
            Doubt.SHORT: notes.seconds < SHORT_SECONDS and estimate.level >= SHORT_FROM_LEVEL,
            Doubt.NOT_ALL_PIANO: not performance.all_piano,
            **dict.fromkeys(head.doubts(embedding), True),
            Doubt.TEMPO_ASSUMED: assumed is not None,
        }
        return Analysis(
            estimate=estimate,
            embedding=embedding,
            notes=notes,
            seconds=performance.seconds,
            doubts=[doubt for doubt, applies in doubts.items() if applies],
            explanation=explain(performance, reading, self.passage_model),
            encoder=self.grader.encoder_version,
            head=head.version,
            transcriber=performance.transcriber,
            tempo=score.opening_tempo if score else None,
            tempo_word=assumed.word if assumed else "",
            bars=score.bars if score else None,
        )

    def _wherever_it_fits(self, job: Callable[["Analyser"], T]) -> T:
        """Runs the job, on the CPU if the GPU is full. The models stay on the GPU for the next."""
        try:
            return job(self)
        except torch.OutOfMemoryError:
            logger.warning("The GPU is out of memory, so this job runs on the CPU.")
        torch.cuda.empty_cache()  # only now: the exception held on to the job's tensors
        spare = copy(self)
        spare.device = torch.device("cpu")
        spare.grader = replace(
            self.grader, encoder=copy_to_cpu(self.grader.encoder), device=spare.device
        )
        spare.transcriber = spare._load_transcriber(*self._transcriber_source)
        return job(spare)

    def _load_transcriber(self, name: str, weights: Path) -> Transcriber:
        builtin = BuiltinTranscriber(weights, self.device)
        if name == "builtin":
            return builtin
        if name != "kong":
            raise BadSetting(f"There is no transcriber {name!r}. Use builtin or kong.")
        try:
            from inference.transcription import kong
        except ImportError as error:
            raise BadSetting(
                "The kong transcriber is not installed: pip install '.[kong]'"
            ) from error
        return kong.KongTranscriber(kong.checkpoint_path(), self.device, screen=builtin)


def _check_long_enough(seconds: float) -> None:
    if seconds < limits.MIN_SECONDS:
        raise TooLittleMusic(
            f"This is too short to judge: Gradus needs {limits.MIN_SECONDS} seconds of music."
        )
