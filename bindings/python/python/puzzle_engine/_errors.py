"""What the engine raises, and warns of."""


class Error(Exception):
    """Any refusal or fault, with as much as is known of its place. Lines and columns are from 1."""

    def __init__(
        self,
        message: str,
        file: str | None = None,
        line: int | None = None,
        column: int | None = None,
        field: str | None = None,
    ) -> None:
        super().__init__(message)
        self.file, self.line, self.column, self.field = file, line, column, field


class InputError(Error, ValueError):
    """The model, the file or an option is wrong."""


class UnsupportedError(Error):
    """This backend or question does not apply to this model."""


class StoppedError(Error):
    """A limit ended work that has no partial result, such as a lazy listing."""


class InternalError(Error, RuntimeError):
    """The engine is wrong: for instance, an answer failed the puzzle's own check."""


class InputWarning(UserWarning):
    """What was guessed in reading a puzzle, or looks like a slip in it."""
