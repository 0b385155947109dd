import pytest
from praatio import textgrid
from praatio.data_classes.interval_tier import IntervalTier
from praatio.data_classes.point_tier import PointTier

from forensicspk.audio.labels import SUFFIXES, read_labels, read_phones, read_segments, write_segments
from forensicspk.audio.speech import Segment
from forensicspk.errors import InputError

TURNS = (Segment(0.5, 2.25, "Jörg"), Segment(2.0, 4.0, "录音"), Segment(61.5, 70.0, "Jörg"))


def spans(segments):
    return [(segment.start_s, segment.end_s) for segment in segments]


def saved(folder, text, name="labels.csv"):
    (folder / name).write_bytes(text.encode())
    return folder / name


def by_praatio(folder, tiers, form="long_textgrid", encoding="utf-8"):
    grid = textgrid.Textgrid(0, 80)
    grid.addTier(PointTier("bell", [(1.0, "ding 2")], 0, 80))
    for name, intervals in tiers.items():
        grid.addTier(IntervalTier(name, intervals, 0, 80))
    path = folder / "labels.TextGrid"
    grid.save(str(path), form, includeBlankSpaces=True)
    path.write_bytes(("\ufeff" * ("16" in encoding) + path.read_text("utf-8")).encode(encoding))
    return path


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-be", "utf-16-le"])
@pytest.mark.parametrize("form", ["long_textgrid", "short_textgrid"])
def test_textgrids_are_read_as_praatio_wrote_them(tmp_path, form, encoding):
    intervals = [(0.00001, 1.5, 'ɔ̌ said "no" [2] ! 3'), (3, 4.125, "two\nlines")]
    path = by_praatio(tmp_path, {"speaker": intervals}, form, encoding)
    assert read_labels(path) == tuple(Segment(*interval) for interval in intervals)


def test_praatio_reads_our_textgrids(tmp_path):
    write_segments(tmp_path / "a.TextGrid", [*TURNS, Segment(5, 6, 'a "b"')], 80)
    grid = textgrid.openTextgrid(
        str(tmp_path / "a.TextGrid"), includeEmptyIntervals=False, reportingMode="error"
    )
    assert grid.maxTimestamp == 80
    assert {tier.name: [entry[:2] for entry in map(tuple, tier.entries)] for tier in grid.tiers} == {
        "Jörg": [(0.5, 2.25), (61.5, 70)],
        "录音": [(2, 4)],
        'a "b"': [(5, 6)],
    }


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_one_speaker_is_chosen_less_the_overlap(tmp_path, suffix):
    path = tmp_path / f"my turns{suffix}"
    write_segments(path, TURNS, 80)
    assert read_labels(path) == TURNS
    assert spans(read_segments(path, "jörg")) == [(0.5, 2.0), (61.5, 70.0)]
    assert spans(read_segments(path, "*")) == [(0.5, 4.0), (61.5, 70.0)]
    for label in (None, "Jürg"):
        with pytest.raises(InputError, match="“Jörg”, “录音”"):
            read_segments(path, label)


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_file_that_selects_nothing_is_refused(tmp_path, suffix):
    write_segments(tmp_path / f"a{suffix}", [], 80)
    with pytest.raises(InputError, match="no labelled segments"):
        read_segments(tmp_path / f"a{suffix}")


def test_labels_that_differ_only_in_case_are_not_guessed_at(tmp_path):
    with pytest.raises(InputError, match="both “Anna” and “anna”"):
        read_segments(saved(tmp_path, "1,2,Anna\n3,4,anna\n"), "Anna")


def test_a_transcript_is_chosen_by_its_tier(tmp_path):
    path = by_praatio(
        tmp_path, {"caller": [(1, 2, "hello"), (2, 3, "sil"), (4, 5, "bye")], "phones": [(1, 1.5, "h")]}
    )
    assert spans(read_segments(path, "caller")) == [(1, 2), (4, 5)]
    assert read_phones(path) == (Segment(1, 1.5, "h"),)


def test_words_are_not_taken_for_phones(tmp_path):
    with pytest.raises(InputError, match="tier named “phones”"):
        read_phones(by_praatio(tmp_path, {"words": [(1, 2, "hello")]}))


@pytest.mark.parametrize(
    "text",
    [
        "1.5,3\n61,62.25",
        "1.5 3\n61   62.25\n",
        "\ufeffStart,End\r\n1.5,3\r\n\r\n,\r\n61,62.25\r\n",
        "Call of 12 March, side A\n\nstart (s);end (s);speaker\n1,5;3;A\n61;62,25;A\n",
        'Speaker,End time,Start time\nA,"3,0","1,5"\nA,1:02.25,0:01:01\n',
        "onset_ms,duration_ms\n1500,1500\n61000,1250\n",
        "1,500000\t3,000000\tA, again\n\\\t100.0\t3000.0\n20.0\t20.0\tpoint\n61.0\t62.25\tA, again\n",
        "61,62.25\n1.5,2.5\n2,3\n",
        ";; comment\nSPKR-INFO f 1 <NA> <NA> <NA> unknown A <NA>\nSPEAKER f 1 1.5 1.5 <NA> <NA> A <NA>\n"
        "SPEAKER\tf\t1\t61\t1.25\t<NA>\t<NA>\tA\t<NA>\t<NA>\n",
    ],
)
def test_tables_as_people_save_them(tmp_path, text):
    assert spans(read_segments(saved(tmp_path, text))) == [(1.5, 3), (61, 62.25)]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("start,end\n1,2\n5,4\n", "line 3 ends before it starts"),
        ("1.o,2\n3,4\n", "“1.o” on line 1"),
        ("start,end\n-1,2\n", "“-1” on line 2"),
        ("start,end\n1,nan\n", "“nan” on line 2"),
        ("start,end\n#VALUE!,2\n3,4\n", "on line 2"),
        ("start,end\n1,\n", "on line 2"),
        ("start,end\n1,5,2,5\n", "more columns"),
        ("1,2.5,3.5\n", "add a header"),
        ("SPEAKER a 1 0 1 x x A\nSPEAKER b 1 0 1 x x A\n", "several recordings"),
        (
            'File type = "ooTextFile"\nObject class = "TextGrid"\n0\n5\n<exists>\n1\n"IntervalTier"\n',
            "cut short",
        ),
    ],
)
def test_faults_are_named(tmp_path, text, fault):
    with pytest.raises(InputError, match=fault):
        read_segments(saved(tmp_path, text))
