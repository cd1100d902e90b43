class UnusableInput(ValueError):
    """A file that cannot be graded. The message names the cause, in words for whoever sent it."""


class BadSetting(ValueError):
    """A device, transcriber or folder of weights that is not there."""


class NeedsTempo(UnusableInput):
    """A score without a tempo mark. It can be graded once someone gives a tempo."""
