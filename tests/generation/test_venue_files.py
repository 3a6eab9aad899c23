import json

import pytest

from generation.tables import TableError
from generation.venues.files import VenueError, read_venues, venue_from_mr
from generation.venues.venue import Venue

ZED = Venue("Zed", "pub", ("Thai",), "north", "cheap", "high", True, "The Mill")


def read(tmp_path, text):
    path = tmp_path / "venues.csv"
    path.write_text(text, encoding="utf-8")
    return read_venues(path)


@pytest.mark.parametrize(
    "text",
    [
        "name,kind,food,area,price,rating,family_friendly,near\n"
        "Zed,pub,Thai,north,cheap,high,yes,The Mill",
        "Guide [2025]\n"
        "Restaurant;Type;Cuisine;District;Price Range;Score;Kid-friendly?;Close to;Phone\n"
        "Zed;pub;Thai;north;cheap;high;TRUE;The\xa0Mill;N/A",
        "name[Zed], eatType[pub], food[Thai], area[north], priceRange[cheap], "
        "customer rating[high], familyFriendly[1], near[The Mill]\n",
        'MR\n"name[Zed], kind[pub], food[Thai], area[north], price[cheap], rating[high], '
        'family[Yes], near[The Mill]"',
    ],
)  # fmt: skip
def test_spellings_of_columns_and_answers(tmp_path, text):
    assert read(tmp_path, text) == ([ZED], [])


def test_an_openstreetmap_export(tmp_path):
    tags = [
        {"name": "Zed", "amenity": "fast_food", "cuisine": "pizza;kebab", "wheelchair": "yes"}
        | {"addr:housenumber": "3", "addr:street": "Elm Row", "contact:phone": "0131"},
        {"amenity": "cafe"},
        {"name": "Gone", "disused:amenity": "pub"},
    ]
    venues, warnings = read(tmp_path, json.dumps({"features": [{"properties": t} for t in tags]}))
    assert venues == [
        Venue("Zed", "fast_food", ("pizza", "kebab"), address="3 Elm Row", phone="0131"),
        Venue("Gone", "pub", closed=True),
    ]
    assert [w.partition(", ")[2] for w in warnings] == ["record 2: skipped. It has no name."]


def test_nothing_is_dropped_in_silence(tmp_path):
    venues, warnings = read(tmp_path, "name,price,rating,kids,cusine\nZed,15,04-May,maybe,Thai\n")
    assert venues == [Venue("Zed", price="15", rating="04-May")]
    for cause in ("line 2 (Zed): the price '15'", "rating '04-May'", "'maybe'", "not used: cusine"):
        assert sum(cause in warning for warning in warnings) == 1


def test_closed_venues(tmp_path):
    text = "name,closed,status\nA,yes,\nB,0,open\nC,,Permanently closed\nD,,CLOSED_TEMPORARILY\nE,,"
    assert [v.name for v in read(tmp_path, text).venues if v.closed] == ["A", "C", "D"]


def test_bare_scores_share_the_scale_of_their_file(tmp_path):
    assert not read(tmp_path, "name;rating\nA;4\nB;4,8\nTypo;8").venues[0].poorly_rated
    assert read(tmp_path, "name;rating\nA;4\nB;8,5").venues[0].poorly_rated


def test_a_bare_zero_is_no_score_on_any_scale(tmp_path):
    venues = read(tmp_path, "name;rating\nA;0\nB;8\nC;9").venues
    assert [venue.rating for venue in venues] == ["0", "8/10", "9/10"]
    venues = read(tmp_path, "name;rating\nA;0\nB;0,0\nC;0\nD;4\nE;8\nF;9").venues
    assert [venue.name for venue in venues if venue.poorly_rated] == ["D"]


def test_a_row_of_values_is_not_taken_for_the_header(tmp_path):
    rows = "Zed,restaurant,open\nBell,pub,open\nYard,restaurant,open\n"
    assert [v.name for v in read(tmp_path, "Name,Sort,Now\n" + rows).venues] == [
        "Zed",
        "Bell",
        "Yard",
    ]
    with pytest.raises(TableError, match="no header row"):
        read(tmp_path, rows)


def test_a_list_of_mrs_has_the_row_limit_of_any_table(tmp_path, monkeypatch):
    monkeypatch.setattr("generation.tables.MAX_ROWS", 2)
    with pytest.raises(TableError, match="more than 2 rows"):
        read(tmp_path, "name[Zed]\n" * 3)


def test_a_summary_row_is_no_venue(tmp_path):
    venues, [warning] = read(tmp_path, "name,rating\nA,4\nTotal,4\n")
    assert venues == [Venue("A", rating="4")]
    assert "line 3: skipped" in warning


def test_an_overlong_value_skips_its_record(tmp_path):
    venues, [warning] = read(tmp_path, f"name,kind\nA,{'bar;' * 100}\nB,bar\n")
    assert venues == [Venue("B", "bar")]
    assert "line 2: skipped. Its kind is longer than 300 characters" in warning


def test_a_file_without_venues_is_an_error(tmp_path):
    with pytest.raises(VenueError, match=r"holds no venues.*line 2: skipped"):
        read(tmp_path, "name,food\n,Thai\n")


def test_an_mr_reports_what_a_venue_cannot_hold():
    venue, problems = venue_from_mr("name[Zed], food[Thai], food[Lao], wifi[yes], near[A], near[B]")
    assert venue == Venue("Zed", food=("Thai", "Lao"), near="A")
    assert [problem.split()[0] for problem in problems] == ["wifi[yes]", "near[B]"]


@pytest.mark.parametrize(
    "text",
    [
        "Zed,restaurant,Thai\nBell,pub,British\nBeans,Cafe,French\n",
        "Bell,pub,British\nZed,restaurant,Thai\n",
        "Zed,pub,open\nBell,pub,closed\n",
    ],
)
def test_a_missing_header_is_named_though_a_value_looks_like_a_column(tmp_path, text):
    with pytest.raises(VenueError, match="header row"):
        read(tmp_path, text)
    assert read(tmp_path, "No,Restaurant\n1,Zed\n2,Pub\n").venues == [Venue("Zed"), Venue("Pub")]
