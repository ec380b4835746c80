"""Plain text, CSV and HTML."""

import csv
import io
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

PRICES = ["Item: Key, Price: $5.", "Item: Fob, Price: $6."]
PROSE = (
    "Visitors to Elm Court park in the North Lot on Monday and Friday. It costs 5 dollars a day."
)


@pytest.mark.parametrize(
    ("text", "passages"),
    [
        (
            "PARKING\nIt is free.\n\nPets\n\nCats are fine.",
            ["PARKING: It is free.", "Pets: Cats are fine."],
        ),
        ("Pets\n====\nCats are fine.", ["Pets: Cats are fine."]),
        ("No dogs allowed\n\nRent is due.", ["No dogs allowed", "Rent is due."]),
        ("Hours\nMonday 9 to 5\nSunday closed", ["Hours: Monday 9 to 5", "Hours: Sunday closed"]),
        ("Not allowed:\n• dogs\n• fires", ["Not allowed: dogs, fires."]),
        (
            "1. Parking\nIt is free.\n\n2. Pets\nCats only.",
            ["Parking: It is free.", "Pets: Cats only."],
        ),
        ("Q: Can I park?\nA: Yes\n\nIs it free?\nNo", ["Can I park?: Yes", "Is it free?: No"]),
        ("Item\tPrice\nKey\t$5\nFob\t$6", PRICES),
        ("Item   Price\n----   -----\nKey    $5\nFob    $6\n\nAsk us.", [*PRICES, "Ask us."]),
    ],
)
def test_text(said, text, passages):
    assert said("a.txt", text) == passages


@given(st.integers(40, 100))
def test_text_reads_the_same_however_it_is_wrapped(said, width):
    assert said("a.txt", "Parking\n\n" + textwrap.fill(PROSE, width)) == [f"Parking: {PROSE}"]


@pytest.mark.parametrize(
    ("text", "passages"),
    [
        ("\ufeffItem;Price;;\r\n;;;\r\nKey;$5;;\r\nFob;$6;;\r\n", PRICES),
        ("sep=;\nItem;Price\nKey;$5\nFob;$6", PRICES),
        (",Item,Price\n,Key,$5\n,Fob,$6", PRICES),
        ("Fees,\n,\nItem,Price\nKey,$5\nFob,$6", [f"Fees: {each}" for each in PRICES]),
        ("# Exported today\nItem,Price\n,-\nKey,$5\nFob,$6", PRICES),
        ("Room,Price,\n,Day,Night\nHall,$5,$6", ["Room: Hall, Price Day: $5, Price Night: $6."]),
        ("Room,Pets,Wifi\nHall,✗,✓", ["Room: Hall, Pets: no, Wifi: yes."]),
        ("Item;Price\nKey;5,50", ["Item: Key, Price: 5,50."]),
        ('Item,Notes\nKey,"Bring\nyour ID"', ["Item: Key, Notes: Bring your ID."]),
        ("Monday,9 to 5\nSunday,Closed", ["Monday: 9 to 5.", "Sunday: Closed."]),
        ("Item,Price\nWeekend,\nKey,$5", ["Weekend, Item: Key, Price: $5."]),
        (
            "Item,Price\nKey,$5\n\nDay,Hours\nMonday,9 to 5",
            [PRICES[0], "Day: Monday, Hours: 9 to 5."],
        ),
        ("Item,Notes\nKey,It is brass. Ask us.", ["Key: Item: Key, Notes: It is brass. Ask us."]),
        ("Question,Answer\nCan I park?,Yes. It is free.", ["Can I park?: Yes. It is free."]),
        ("Can I park?,Yes.\nDogs?,No.", ["Can I park?: Yes.", "Dogs?: No."]),
        ("ID,Topic,Question,Answer\n1,Pool,Is it warm?,Yes.", ["Pool, Is it warm?: Yes."]),
    ],
)
def test_csv(said, text, passages):
    assert said("a.csv", text) == passages


def test_a_row_with_a_bare_comma_is_named_and_not_misread(read):
    reading = read("a.csv", "Item,Price\nRent,$1,200\nKey,$5")
    assert [(str(each), each.place) for each in reading.passages] == [(PRICES[0], "a.csv:3")]
    assert reading.mistakes[0].startswith("a.csv:2: not read: the row has more cells")


CELLS = st.from_regex(r'[a-z]{1,5}([,;"] [a-z]{1,5})?', fullmatch=True)


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, unique=True), st.sampled_from(",;\t"))
def test_any_saved_sheet_gives_its_rows_back(said, rows, delimiter):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows([("Item", "Notes"), *rows])
    assert said("a.csv", file.getvalue()) == [f"Item: {a}, Notes: {b}." for a, b in rows]


@pytest.mark.parametrize(
    ("html", "passages"),
    [
        (
            "<nav>Home</nav><script>x()</script><p>Open <b>dai</b>ly.<footer>Us</footer>",
            ["Open daily."],
        ),
        (
            "<ul><li><a href=/>Home</a></ul><p hidden>No.<p style='display: none'>No.<p>Yes.",
            ["Yes."],
        ),
        (
            "<style>.x{display:none}@media print{.y{display:none}}</style>"
            "<p class=x>No.<p class=y>Yes.",
            ["Yes."],
        ),
        ("It is <del>$5</del> $6<sup>1</sup>, or $4<sup>99</sup>.", ["It is $6, or $4.99."]),
        (
            "<table><tr><th>Item<th>Price<tr><td>Key<td>$5<tr><td><a href=f>Fob</a><td>$6</table>",
            PRICES,
        ),
        (
            "<table><tr><th>Monday<td>9 to 5<tr><th>Sunday<td>Closed</table>",
            ["Monday: 9 to 5.", "Sunday: Closed."],
        ),
        (
            "<table><tr><th rowspan=2>Room<th colspan=2>Price<tr><th>Day<th>Night"
            "<tr><td>Hall<td>$5<td>$6</table>",
            ["Room: Hall, Price Day: $5, Price Night: $6."],
        ),
        (
            "<dl><dt>Monday<dd>9 to 5<dt>Dogs?<dd>No.</dl>Call us.",
            ["Monday: 9 to 5.", "Dogs?: No.", "Call us."],
        ),
        ("<details><summary>Dogs?</summary>No.</details><p>Call us.", ["Dogs?: No.", "Call us."]),
        (
            "<h2>Fees</h2><ul><li>Pool<ul><li>$5</ul><li>Gym<ul><li>$6</ul></ul>",
            ["Fees: Pool: $5", "Fees: Gym: $6"],
        ),
        ("<p>Café.", ["Café."]),
        ("<meta charset=iso-8859-1><p>Café, €5.".encode("cp1252"), ["Café, €5."]),
    ],
)
def test_html(said, html, passages):
    assert said("a.html", html) == passages


def test_a_page_has_its_title_and_lines(read):
    [passage] = read("a.html", "<title>Fees</title>\n<h2>Keys</h2>\n<p>Free.</p>").passages
    assert (passage.title, passage.heading, passage.place) == ("Fees", "Keys", "a.html:3")


MARKS = """<table> <tr> <td> <th> <dl> <dt> <dd> <li> <h2> </table> <br> <b> <details> <summary>
    <sup> Q: A: Why? Word word 1. $5 , ; " | # ** - • ---"""
PIECES = st.lists(st.sampled_from([*MARKS.split(), " ", "\t", "\n", "\n\n"]), max_size=40)


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.csv", "a.html"])
@given(PIECES)
def test_no_text_trips_a_reader(read, name, pieces):
    reading = read(name, "".join(pieces))
    assert not any("damaged" in mistake for mistake in reading.mistakes)
    assert all(1 <= len(passage.sentences) <= 3 for passage in reading.passages)
