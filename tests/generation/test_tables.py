import gzip
import json

import pytest

from generation import tables
from generation.tables import TableError, read_table

COLUMNS = ("name", "pricerange")
ROWS = [{"name": "Café Noir", "pricerange": "£15, or so"}, {"name": "Zed"}]


def cells(tmp_path, data, name="table.csv"):
    path = tmp_path / name
    path.write_bytes(data.encode() if isinstance(data, str) else data)
    return [row.cells for row in read_table(path, COLUMNS)]


@pytest.mark.parametrize(
    "data",
    [
        'name,priceRange\nCafé Noir,"£15, or so"\nZed,\n',
        "Name;Price Range\r\nCafé Noir;£15, or so\r\nZed\r\n".encode("cp1252"),
        "NAME\tprice_range\rCafé Noir\t£15, or so\rZed\t\r".encode("utf-16"),
        "\ufeffsep=;\nGuide, 2025;\n;\nname;price range;\n\nCafé Noir ; £15, or so;\n;\nZed;;\n",
        'name, priceRange\nCafé Noir, "£15, or so"\nname, priceRange\nZed',
        json.dumps([{"Name": "Café Noir", "priceRange": "£15, or so"}, {"name": "Zed", "x": None}]),
        json.dumps({"venues": ROWS}, indent=2),
        json.dumps({"name": "Our guide", "venues": ROWS}),
        "\n\n".join(map(json.dumps, ROWS)),
        json.dumps({"type": "FeatureCollection", "features": [{"properties": r} for r in ROWS]}),
    ],
)
def test_every_way_of_saving_gives_the_same_rows(tmp_path, data):
    assert cells(tmp_path, data) == ROWS


def test_json_values_become_text_as_typed(tmp_path):
    data = '{"name": 1984, "score": 4.10, "ok": false, "food": ["a", "b"], "at": {"rd": "X"}}'
    assert cells(tmp_path, data) == [
        {"name": "1984", "score": "4.10", "ok": "no", "food": "a;b", "atrd": "X"}
    ]


def test_utf8_full_of_symbols_is_not_taken_for_windows_1252(tmp_path):
    rows = cells(tmp_path, "name,family\nZed,✓\nB,✓\n")
    assert [row["family"] for row in rows] == ["✓", "✓"]


def test_a_records_own_list_is_not_taken_for_the_table(tmp_path):
    data = '{"name": "A", "features": ["wifi"]}\n{"name": "B", "features": []}'
    assert cells(tmp_path, data) == [{"name": "A", "features": "wifi"}, {"name": "B"}]
    assert cells(tmp_path, '{"type": "FeatureCollection", "name": "Map", "features": []}') == []


def test_a_single_column_keeps_its_commas(tmp_path):
    assert cells(tmp_path, "name\nEat, Drink\n") == [{"name": "Eat, Drink"}]


def test_rows_know_their_lines(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text('Title\nname,note\nA,"two\nlines"\n\nB,\n')
    assert [row.place for row in read_table(path, COLUMNS)] == ["line 3", "line 6"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("name,rating\nA,4\nB,4,5\n", "line 3: 3 values for 2 columns"),
        ('name,food\nA,"Thai\nB,Greek\n', "line 2: check the quotation marks"),
        ("Zed,pub\n", "no header row"),
        ("name,Name\nA,B\n", "two columns called 'name'"),
        ('[{"name": "A"},\n{"name": }]', "line 2: not valid JSON"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        (b"PK\x03\x04sheet", "Save the sheet as CSV"),
    ],
)
def test_a_broken_file_gets_its_cause(tmp_path, data, cause):
    with pytest.raises(TableError, match=cause):
        cells(tmp_path, data)


def test_the_limits_hold_after_decompression(tmp_path, monkeypatch):
    data = gzip.compress(b"name\n" + b"Zed\n" * 1000)
    assert len(cells(tmp_path, data, "table.csv.gz")) == 1000
    monkeypatch.setattr(tables, "MAX_ROWS", 999)
    with pytest.raises(TableError, match="more than 999 rows"):
        cells(tmp_path, data, "table.csv.gz")
    monkeypatch.setattr(tables, "MAX_BYTES", 1000)
    with pytest.raises(TableError, match="MB"):
        cells(tmp_path, data, "table.csv.gz")
