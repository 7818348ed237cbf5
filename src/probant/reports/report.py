"""A report once read."""

from msgspec import Struct

from probant.claims import Claim


class Report(Struct, frozen=True):
    """Claims in reading order, and the text into which their spans slice."""

    text: str
    claims: list[Claim]
