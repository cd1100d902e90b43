"""What Gradus accepts. Light enough for the web process, which refuses a file before storing it."""

from inference.errors import UnusableInput

MEGABYTE = 1_000_000
MAX_RECORDING_BYTES = 300 * MEGABYTE
MAX_MIDI_BYTES = 20 * MEGABYTE
MAX_SECONDS = 90 * 60
MAX_NOTES = 200_000
MIN_SECONDS = 5
MIN_NOTES = 12

MIDI_SIGNATURE = b"MThd"
MIDI_SUFFIXES = (".mid", ".midi")
AUDIO_SUFFIXES = (".wav", ".mp3", ".m4a", ".flac", ".ogg", ".oga", ".opus", ".aac", ".aif", ".aiff")
VIDEO_SUFFIXES = (".webm", ".mp4", ".mov", ".m4v", ".3gp", ".mkv")
SUFFIXES = AUDIO_SUFFIXES + VIDEO_SUFFIXES + MIDI_SUFFIXES
FORMATS_IN_WORDS = "wav, mp3, m4a, flac, ogg, opus, webm, a phone's video or MIDI"


def check_size(size: int, *, midi: bool) -> None:
    limit, kind = (MAX_MIDI_BYTES, "MIDI file") if midi else (MAX_RECORDING_BYTES, "recording")
    if size == 0:
        raise UnusableInput("The file is empty.")
    if size > limit:
        raise UnusableInput(
            f"The file is too large: the limit for a {kind} is {limit // MEGABYTE} MB."
        )


def check_length(seconds: float) -> None:
    if seconds > MAX_SECONDS:
        raise UnusableInput(f"The music is too long: the limit is {MAX_SECONDS // 60} minutes.")
