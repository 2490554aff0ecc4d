"""The exceptions, which carry the program's own messages."""

from typing import Any


class Error(Exception):
    """The program gave no result."""


class InputError(Error, ValueError):
    """The input or the keywords are wrong."""


class Refused(Error):
    """The input is right, but the work is past a limit, or its result could not be vouched for.

    `partial` has any samples that were drawn before a time limit.
    """

    partial: Any = None
