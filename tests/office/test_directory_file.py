"""Reading directory.csv."""

import contextlib
import csv
import io
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bridge.errors import ConfigError
from bridge.office.directory import Directory
from bridge.office.directory_file import Entry, read_directory

MARIA = Entry("Maria Lopez", ("205",))
FREEPBX = (
    "extension,password,name,voicemail,ringtimer,tech,secret,voicemail_vmpwd,voicemail_email\n"
    "205,,Maria Lopez,default,0,pjsip,s3cr3t,4821,maria@example.com\n"
    "300,,Fax,novm,0,pjsip,s3cr3t,,\n"
    "301,,301,novm,0,pjsip,s3cr3t,,\n"
)


def mistakes(path):
    with pytest.raises(ConfigError) as raised:
        read_directory(path)
    return str(raised.value).replace(str(path), "").splitlines()


@pytest.mark.parametrize(
    "text",
    [
        "name,extension\nMaria Lopez,205",
        "\ufeffStaff list;\r\n;\r\nFull Name;Ext.\r\nLOPEZ, MARIA;205,0\r\n;\r\nTotal;1\r\n",
        "sep=|\nEXTENSION|First Name|Last_Name\nx205|Maria|Lopez",
        'Name\tPhone\tExt #\n"Lopez, Maria (part time)"\t412 555 0199\t205.0',
        "name,extension\nMaria\N{NO-BREAK SPACE}Lopez,\N{FULLWIDTH DIGIT TWO}05",
        "Name,Surname,Extension,E-mail\nMaria,Lopez,Ext. 205,n/a\n,,206,",
    ],
)
def test_as_spreadsheets_save_it(saved, text):
    assert [replace(each, line=0) for each in read_directory(saved(text))] == [MARIA]


def test_every_column(saved):
    (entry,) = read_directory(
        saved(
            "name,extension,teams,email,other names,pronunciation,hours,ring (seconds),warm\n"
            "Al Wu,205 / 1206,IT SUPPORT; Sales,Al <a@b.org>; c@b.org,Sparky,al woo,Late,15,no"
        )
    )
    teams, emails = ("IT Support", "Sales"), ("a@b.org", "c@b.org")
    assert entry.teams == teams and entry.emails == emails and entry.extensions == ("205", "1206")
    assert (entry.schedule, entry.ring, entry.warm, entry.line) == ("late", 15, False, 2)


def test_a_freepbx_export_keeps_no_secret(saved):
    maria, *devices = entries = read_directory(saved(FREEPBX))
    assert maria == replace(MARIA, emails=("maria@example.com",), line=2)
    assert [each.is_device for each in devices] == [True, True]
    assert "s3cr3t" not in repr(entries) and "4821" not in repr(entries)


def test_a_secret_that_has_slipped_into_another_column_is_not_quoted(saved):
    text = FREEPBX + "206,,Chen, Bo,default,0,pjsip,s3cr3t,4821\n"
    assert mistakes(saved(text)) == [":5: expected an email address"]


def test_all_mistakes_at_once(saved):
    text = "name,extension,ring,warm\nAl,${X},,\nBo,206,500,maybe\nLopez, Maria,207,20,yes\n"
    assert mistakes(saved(text)) == [
        ":2: expected an extension such as \"205\", got '${X}'",
        ":3: ring: expected 1 to 120 seconds, got '500'",
        ":3: warm: expected yes or no, got 'maybe'",
        ":4: more cells than the header has; put quotation marks around each cell",
    ]


@pytest.mark.parametrize(
    ("content", "mistake"),
    [
        (b"PK\x03\x04", ": this is a workbook; save it as CSV UTF-8"),
        (b"name,ext\nJos\xe9,205", ":2: expected UTF-8 text; save it as CSV UTF-8"),
        ("", ':1: expected a row that names the columns "name" and "extension"'),
        ("name,ext\n" + "Al,1\n" * 5001, ":5002: more than the limit of 5,000 rows"),
    ],
    ids=["xlsx", "latin-1", "empty", "long"],
)
def test_a_file_that_cannot_be_used(saved, content, mistake):
    assert mistakes(saved(content)) == [mistake]


@settings(max_examples=60)
@given(
    st.lists(st.tuples(st.sampled_from(["Zoë O'Neil", "Bo Chen"]), st.integers(1, 99999))),
    st.sampled_from(",;\t|"),
    st.sampled_from(["{}", "{}.0", "x{}", "ext {}"]),
)
def test_what_is_written_is_read(saved, people, delimiter, form):
    text = io.StringIO()
    rows = [("Name", "Ext"), *((name, form.format(number)) for name, number in people)]
    csv.writer(text, delimiter=delimiter).writerows(rows)
    entries = read_directory(saved(text.getvalue()))
    assert [(each.name, int(*each.extensions)) for each in entries] == people


@settings(max_examples=100)
@given(st.lists(st.lists(st.text("aZ20,.()<>@_ x-é²٣", max_size=6), max_size=4), max_size=3))
def test_any_cells_give_a_directory_or_a_mistake(saved, english, rows):
    text = io.StringIO()
    csv.writer(text).writerows([("name", "extension", "team", "other names"), *rows])
    with contextlib.suppress(ConfigError):
        parties = Directory(read_directory(saved(text.getvalue())), (), english).parties
        dialled = "".join(each.extension for party in parties for each in party.targets)
        assert set(dialled) <= set("0123456789")
