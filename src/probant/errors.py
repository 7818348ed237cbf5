"""Failures that the user can mend. Anything else is a bug, and keeps its traceback."""

from probant.messages import Message, locale_language


class ProbantError(Exception):
    """One sentence from the catalogue, naming the input and the remedy."""

    def __init__(self, message: Message) -> None:
        super().__init__(message)
        self.message = message

    def __str__(self) -> str:
        return self.message.say(locale_language())


class ModelError(ProbantError):
    """A model cannot be had, so nothing that needs it can go on."""
