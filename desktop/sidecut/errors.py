"""The one kind of error that is shown to the user as it stands."""


class SidecutError(Exception):
    """Something could not be done. The message is one line that names the cause."""


class UsageError(SidecutError):
    """What was asked for does not exist, such as a method."""


class ConflictError(SidecutError):
    """What was to be changed has been changed by something else meanwhile, so trying again is of no use."""


class UnexpectedError(Exception):
    """A bug, or a broken installation, that was met in another process. The message names the exception."""


def explain(error: BaseException) -> str:
    """Any error, as one line for the user."""
    if isinstance(error, OSError) and error.strerror:
        text = f"{error.strerror}: {error.filename2 or error.filename or ''}".removesuffix(": ")
    elif isinstance(error, SidecutError):
        text = str(error)
    else:
        kind = "" if isinstance(error, UnexpectedError) else f"{type(error).__name__}: "
        text = f"Something unexpected went wrong ({kind}{error})"
    return " ".join(text.encode(errors="replace").decode().split())
