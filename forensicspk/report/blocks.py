"""What a report is made of. All text travels to the template as JSON, so none of it is ever markup."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec import Struct


class _Tagged(Struct, frozen=True, tag_field="type", tag=str.lower):
    """The template picks a layout by the class's name."""


class Digest(_Tagged, frozen=True):
    """A hash, set in a fixed-width font."""

    text: str


class Strong(_Tagged, frozen=True):
    text: str


Cell = str | Digest | Strong


class Heading(_Tagged, frozen=True):
    text: str
    level: int = 1
    numbered: bool = True
    new_page: bool = False


class Paragraph(_Tagged, frozen=True):
    text: str
    small: bool = False


class Bullets(_Tagged, frozen=True):
    items: Sequence[str]


class Notice(_Tagged, frozen=True):
    """Something that no reader may miss."""

    title: str
    text: str


class Facts(_Tagged, frozen=True):
    """Labels and their values. Rows without a value are left out."""

    rows: Sequence[tuple[str, Cell]]


class Table(_Tagged, frozen=True):
    """`columns` has a letter for each: l and r are aligned left and right, and w takes the spare width."""

    columns: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]


class Spans(_Tagged, frozen=True):
    """Many short items, several to a line."""

    items: Sequence[str]


class Figure(_Tagged, frozen=True):
    svg: str
    caption: str


class Scale(_Tagged, frozen=True):
    """A verbal scale's names and ranges, with one step marked."""

    steps: Sequence[tuple[str, str]]
    marked: int


class Verdict(_Tagged, frozen=True):
    """The framed conclusion. `tone` is a grade, and picks the colour."""

    tone: str
    label: str
    headline: str
    body: Sequence["Block"]


class References(_Tagged, frozen=True):
    items: Sequence[str]


class Signatures(_Tagged, frozen=True):
    """For each signatory: the role, the name if known, and what the signature confirms."""

    people: Sequence[tuple[str, str, str]]


class Contents(_Tagged, frozen=True):
    """Ends the first page, and lists the sections that follow."""


Block = (
    Heading
    | Paragraph
    | Bullets
    | Notice
    | Facts
    | Table
    | Spans
    | Figure
    | Scale
    | Verdict
    | References
    | Signatures
    | Contents
)


@dataclass(frozen=True)
class Document:
    """`reference` heads every page, and `status` stands at the foot of each."""

    title: str
    reference: str
    status: str
    particulars: Sequence[tuple[str, str]]
    blocks: Sequence[Block]
