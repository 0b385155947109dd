"""A document through the Typst template, in memory: nothing is written on the way."""

import re
import unicodedata
from functools import cache
from typing import TYPE_CHECKING, Any

import msgspec

from forensicspk.errors import InputError
from forensicspk.paths import RESOURCES
from forensicspk.report.blocks import Document
from forensicspk.report.laboratory import Laboratory

if TYPE_CHECKING:
    import typst

# Controls, lone surrogates, non-characters, and the overrides that would reverse the words after them.
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202d\u202e\ud800-\udfff\ufffe\uffff]")
_NO_GLYPH = re.compile(r'the text `"(.+)"` could not be displayed')
_ESCAPE = re.compile(r"\\u\{([0-9a-f]+)\}")
_DEVANAGARI = re.compile("[\u0900-\u097f]")
_CJK_SCRIPTS = ("Hani", "Hira", "Kana", "Hang", "Bopo")


def pdf(document: Document, laboratory: Laboratory) -> bytes:
    data = _compile(document, laboratory, format="pdf", pdf_standards="a-2b")
    # Typst's mathematics font has Devanagari letters but cannot join them, so it must not stand in.
    if b"+NewCMMath" in data and (letter := _DEVANAGARI.search(repr((document, laboratory)))):
        raise _missing_font(letter[0])
    return data


def png_pages(document: Document, laboratory: Laboratory, ppi: float) -> list[bytes]:
    # Only PDF/A refuses a missing glyph, and a preview must not promise what an export cannot keep.
    pdf(document, laboratory)
    pages = _compile(document, laboratory, format="png", ppi=ppi)
    return pages if isinstance(pages, list) else [pages]


@cache
def _fonts() -> "typst.Fonts":
    import typst

    return typst.Fonts()


def _compile(document: Document, laboratory: Laboratory, **options: Any) -> Any:
    import typst

    files = {"main.typ": (RESOURCES / "report" / "report.typ").read_bytes()}
    files["logo.json"] = laboratory.logo_json()
    letterhead = {"name": laboratory.name, "address": laboratory.address, "paper": laboratory.paper}
    content = msgspec.to_builtins({"document": document, "laboratory": letterhead})
    files["content.json"] = msgspec.json.encode(_printable(content))
    try:
        return typst.compile(files, font_paths=_fonts(), **options)  # type: ignore[call-overload]
    except typst.TypstError as error:
        if lacking := _NO_GLYPH.search(error.message):
            raise _missing_font(_ESCAPE.sub(lambda code: chr(int(code[1], 16)), lacking[1])) from error
        raise InputError(f"The report cannot be typeset: {error.message}.") from error


def _printable(value: Any) -> Any:
    """Return the content with every character that cannot be printed shown by its code."""
    if isinstance(value, dict):
        return {key: _printable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_printable(item) for item in value]
    if isinstance(value, str):
        lines = re.sub("\r\n?", "\n", value).replace("\t", " ").replace("\ufeff", "")
        return _UNPRINTABLE.sub(lambda found: f"[U+{ord(found[0]):04X}]", lines)
    return value


def _missing_font(text: str) -> InputError:
    # A font that is installed after this message must be found by the next attempt.
    _fonts.cache_clear()
    return InputError(_font_advice(text))


def _font_advice(text: str) -> str:
    from fontTools.unicodedata import script, script_name

    letter = text[0]
    code = script(letter)
    lacking = f"No installed font has “{letter}” (U+{ord(letter):04X}), so the report was not made."
    if code == "Zzzz":
        return f"{lacking} It is not a standard character: remove it from the text."
    if code in _CJK_SCRIPTS or unicodedata.name(letter, "").startswith(("IDEOGRAPHIC", "FULLWIDTH")):
        font, package = "Noto Sans CJK", "fonts-noto-cjk"
    elif ord(letter) >= 0x1F300 and code == "Zyyy":
        font, package = "Noto Color Emoji", "fonts-noto-color-emoji"
    elif code in ("Zyyy", "Zinh"):
        font, package = "Noto Sans Symbols", "fonts-noto-core"
    else:
        family = "" if code in ("Latn", "Grek", "Cyrl") else f" {script_name(code)}"
        font, package = f"Noto Sans{family}", "fonts-noto-core"
    return f"{lacking} Install the font {font} (on Debian and Ubuntu, the package {package}) and try again."
