"""The one kind of error that is shown to the user as it stands."""


class SidecutError(Exception):
    """Something could not be done. The message is one line that names the cause."""
