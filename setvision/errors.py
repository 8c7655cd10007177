"""Errors that a user can put right. Each message is one line that names the cause."""


class SetvisionError(Exception):
    """Bad input, or something missing on this computer."""


class CardError(SetvisionError, ValueError):
    """A typed card, a card's id or a group of cards makes no sense."""


class PhotoError(SetvisionError):
    """A photo cannot be read."""


class SourceError(SetvisionError):
    """A camera, video or stream cannot be read."""


def os_cause(error: OSError) -> str:
    """The system's reason, to follow a colon in a message."""
    cause = error.strerror or str(error)
    return cause[:1].lower() + cause[1:]
