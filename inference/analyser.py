"""The whole way from a file to its level."""

from dataclasses import replace
from pathlib import Path

from inference import limits
from inference.analysis import Analysis
from inference.audio import SAMPLE_RATE, decode
from inference.devices import choose_device
from inference.doubts import Doubt
from inference.errors import BadSetting, UnusableInput
from inference.grading.features import Features
from inference.grading.grader import Grader
from inference.midi import is_midi, keyboard_share, read_midi
from inference.notes import Array, Notes
from inference.transcription import Progress, Transcriber, Transcription, ignore_progress
from inference.transcription.builtin import BuiltinTranscriber
from inference.transcription.spectrum import loudness
from inference.weights import SHIPPED

TRANSCRIBERS = {"builtin": BuiltinTranscriber}
SILENCE = 10 ** (-70 / 20)
REFUSED_BELOW, DOUBTED_BELOW = 0.3, 0.75  # shares of piano
SHORT_SECONDS = 20


class Analyser:
    """Loads the models once. Methods raise `UnusableInput` for what cannot be graded."""

    def __init__(
        self, device: str = "auto", transcriber: str = "builtin", weights: Path = SHIPPED
    ) -> None:
        if transcriber not in TRANSCRIBERS:
            raise BadSetting(
                f"There is no transcriber {transcriber!r}. Use {' or '.join(TRANSCRIBERS)}."
            )
        self.device = choose_device(device)
        self.transcriber: Transcriber = TRANSCRIBERS[transcriber](weights, self.device)
        self.grader = Grader.load(weights, self.device)

    def analyse(self, path: Path, progress: Progress = ignore_progress) -> Analysis:
        """A recording or a MIDI file, told apart by its content."""
        if is_midi(path):
            heard = Transcription(read_midi(path), keyboard_share(path))
            analysis = self.analyse_notes(heard.notes)
        else:
            audio = decode(path)
            heard = self.listen(audio, progress)
            analysis = replace(
                self.analyse_notes(heard.notes),
                seconds=len(audio) / SAMPLE_RATE,
                transcriber=self.transcriber.name,
            )
        if heard.piano_share < DOUBTED_BELOW:
            analysis.doubts.append(Doubt.NOT_ALL_PIANO)
        return analysis

    def listen(self, audio: Array, progress: Progress = ignore_progress) -> Transcription:
        _check_long_enough(len(audio) / SAMPLE_RATE)
        if loudness(audio) < SILENCE:
            raise UnusableInput("The recording is silent. Check that the microphone was on.")
        heard = self.transcriber.transcribe(audio, progress)
        if heard.piano_share < REFUSED_BELOW:
            raise UnusableInput(
                "This does not sound like a solo piano. Is it speech, noise or another instrument?"
            )
        return heard

    def analyse_notes(self, notes: Notes) -> Analysis:
        if len(notes) < limits.MIN_NOTES:
            raise UnusableInput(
                f"There are too few notes to judge: {len(notes)} of the {limits.MIN_NOTES} needed."
            )
        _check_long_enough(notes.offset.max() - notes.onset[0])
        vector = self.grader.embed(Features.of(notes))
        return Analysis(
            estimate=self.grader.head.estimate(vector),
            vector=vector,
            notes=notes,
            seconds=float(notes.offset.max()),
            doubts=[Doubt.SHORT] if notes.seconds < SHORT_SECONDS else [],
            encoder=self.grader.encoder_version,
            head=self.grader.head.version,
        )


def _check_long_enough(seconds: float) -> None:
    if seconds < limits.MIN_SECONDS:
        raise UnusableInput(
            f"This is too short to judge: Gradus needs {limits.MIN_SECONDS} seconds of music."
        )
