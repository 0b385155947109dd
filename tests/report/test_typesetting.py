import io
import unicodedata
from functools import cache

import pytest
import typst
from PIL import Image
from pypdf import PdfReader

from forensicspk.errors import InputError
from forensicspk.evidence.wording import VerbalScale
from forensicspk.paths import home
from forensicspk.report import typesetting
from forensicspk.report.blocks import Bullets, Document, Facts, Notice, Paragraph, Signatures, Table
from forensicspk.report.laboratory import Laboratory, load_laboratory, save_laboratory
from tests.case import samples
from tests.report.reading import printed


def typeset(text):
    """Return the first page of a document with the text in each place where a user's words can stand."""
    blocks = [
        Paragraph(text),
        Bullets([text]),
        Notice("Note.", text),
        Facts([("Label", text)]),
        Table("w", ["Heading"], [[text]]),
        Signatures([("Analyst", text, text)]),
    ]
    document = Document("Title", text, "Status", [("Analyst", text)], blocks)
    return PdfReader(io.BytesIO(typesetting.pdf(document, Laboratory(name=text)))).pages[0]


@pytest.mark.parametrize(
    "text",
    ['#read("content.json")', "*bold* _x_ $a^2$ <b> @ref \\n", "= Title // `raw` -- ~ ] #[", "'a' \"b\""],
)
def test_markup_stays_text(text):
    assert typeset(text).extract_text().count(text) == 10


@pytest.mark.parametrize(
    ("name", "family"),
    [
        ("Nguyễn Ωμέγα Жук", "Libertinus Serif"),
        ("王小明", "Noto Serif CJK SC"),
        ("ひらがな한국", "Noto Serif CJK SC"),
        ("שלום", "Libertinus Serif"),
        ("محمد", "Noto Naskh Arabic"),
        ("ภาษา", "Noto Sans Thai"),
        ("कमल", "Noto Serif Devanagari"),
    ],
)
def test_names_in_any_script_print_intact(name, family):
    if family not in typesetting._fonts().families():
        pytest.skip(f"needs the font {family}")
    text = unicodedata.normalize("NFKC", typeset(name).extract_text())
    assert all(text.count(letter) >= 10 for letter in name)


def test_a_right_to_left_line_ends_on_the_left():
    places = {}

    def note(text, current, matrix, font, size):
        places.setdefault(text.strip(), current[4] + matrix[4])

    document = Document("Title", "Case", "Status", [("Analyst", "None")], [Paragraph("שלום 12 עולם xyz")])
    page = PdfReader(io.BytesIO(typesetting.pdf(document, Laboratory()))).pages[0]
    page.extract_text(visitor_text=note)
    assert places["xyz"] == pytest.approx(25 / 25.4 * 72, abs=1)


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("Mr 王", "“王”.*Noto Sans CJK.*fonts-noto-cjk"),
        ("हिन्दी", "Noto Sans Devanagari.*fonts-noto-core"),
        ("\U000f0000", r"U\+F0000.*not a standard character"),
    ],
)
def test_a_missing_font_is_named(monkeypatch, name, advice):
    monkeypatch.setattr(typesetting, "_fonts", cache(lambda: typst.Fonts(include_system_fonts=False)))
    with pytest.raises(InputError, match=advice):
        typeset(name)


def test_characters_that_cannot_be_printed_are_shown_by_their_codes():
    assert "a[U+0001]b[U+202E]c[U+DCFF]d e" in typeset("\ufeffa\x01b\u202ec\udcffd\te").extract_text()


def test_a_laboratorys_name_logo_paper_and_scale_are_used(asked, tmp_path):
    Image.new("RGB", (37, 11), "navy").save(logo := tmp_path / "Crest.PNG")
    scale = VerbalScale(((1, "neutral"), (3, "limited"), (50, "considerable")))
    save_laboratory(Laboratory("Speech Laboratory", "1 High Street", "us-letter", logo, scale))
    logo.unlink()
    first = printed(tmp_path / "report.pdf", samples.comparison(asked))[0]
    page = PdfReader(tmp_path / "report.pdf").pages[0]
    assert first.startswith("Speech Laboratory 1 High Street") and "give considerable support" in first
    assert (page.mediabox.width, page.mediabox.height) == (612, 792)
    assert [image.image.size for image in page.images] == [(37, 11)]


def test_a_file_that_is_no_picture_is_refused_as_a_logo(asked):
    with pytest.raises(InputError, match="cannot serve as a logo"):
        save_laboratory(Laboratory("Name", logo=asked.questioned.path))
    assert load_laboratory() == Laboratory()


@pytest.mark.parametrize(
    ("stored", "message"), [("{", "Correct or delete"), ('{"format":2,"laboratory":{}}', "newer")]
)
def test_unusable_settings_are_never_silently_replaced_by_the_defaults(stored, message):
    home().mkdir()
    (home() / "laboratory.json").write_text(stored)
    with pytest.raises(InputError, match=message):
        load_laboratory()
