class UnusableInput(ValueError):
    """A file that cannot be graded. The message names the cause, in words for whoever sent it."""


class TooLittleMusic(UnusableInput):
    """Music that is too short to grade, or has too few notes."""


class BadSetting(ValueError):
    """A device, transcriber or folder of weights that is not there."""
