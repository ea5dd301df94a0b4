import io

import numpy as np
import pandas as pd
import pytest

from symbound.simulation.tables.table import read_table
from symbound.support.errors import InputError

VALUES = [[0.3, -0.6, 1.0], [0.75, 0.05, 0.0], [0.5, 0.25, 0.125], [0.1, 0.2, 0.9]]
BODY = "0.3,-0.6,1\n0.75,0.05,0\n0.5,0.25,0.125\n0.1,0.2,0.9\n"
CLEAN = "a,b,c\n" + BODY
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def indexed(corner, labels):
    rows = "".join(f"{label},{line}\n" for label, line in zip(labels, BODY.splitlines(), strict=True))
    return rows if corner is None else corner + "\n" + rows


SAVED = {
    "clean": CLEAN,
    "no header": BODY,
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "   "),
    "comma and space": CLEAN.replace(",", ", "),
    "decimal commas": GERMAN,
    "decimal commas, no header": GERMAN.partition("\n")[2],
    "decimal commas and tabs": GERMAN.replace(";", "\t"),
    "decimal commas and spaces": GERMAN.replace(";", " "),
    "quoted decimal commas": "".join('"' + line.replace(";", '","') + '"\n' for line in GERMAN.splitlines()),
    "declared delimiter": "sep=;\n" + GERMAN,
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "title": "Losses of three models\n\n" + CLEAN,
    "padded title": "Losses,,\n,,\n" + CLEAN,
    "title with a comma": "Losses, March\n" + CLEAN,
    "title with a year": "Losses, 2024\n" + CLEAN,
    "title with a year, no header": "Losses, 2024\n" + BODY,
    "title with a point, decimal commas": "Version 1.5\n" + GERMAN,
    "title, no header": "Losses\n" + BODY,
    "numpy comment": "# a,b,c\n" + BODY,
    "code fence": "```csv\n" + CLEAN + "```\n",
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n") + ",,\n",
    "trailing commas": CLEAN.replace("\n", ",\n"),
    "blank first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "header on two lines": '"a\nloss",b,c\n' + BODY,
    "typographic minus": CLEAN.replace("-", "−"),
    "full-width digits": CLEAN.replace("0.3", "０．３"),
    "percent": CLEAN.replace("0.75", "75%"),
    "truth values": CLEAN.replace(",1\n", ",TRUE\n").replace(",0\n", ",False\n"),
    "pandas index": indexed(",a,b,c", range(4)),
    "shuffled pandas index": indexed(",a,b,c", [7, 2, 9, 4]),
    "pandas defaults": indexed(",0,1,2", range(4)),
    "index with points": indexed(",0.0,1.0,2.0", [0.0, 1.0, 2.0, 3.0]),
    "pandas twice": indexed("Unnamed: 0,0,1,2", range(4)),
    "R write.csv": indexed('"","V1","V2","V3"', ['"1"', '"2"', '"3"', '"4"']),
    "R write.table": indexed("a,b,c", range(1, 5)),
    "id": indexed("id,a,b,c", [11, 12, 15, 19]),
    "point": indexed("point,a,b,c", range(1, 5)),
    "hash": indexed("#,a,b,c", range(1, 5)),
    "labels": indexed("patient,a,b,c", ["p1", "p2", "p3", "p4"]),
    "labels, no header": indexed(None, ["p1", "p2", "p3", "p4"]),
    "labels with spaces": indexed("who,a,b,c", ["case 1", "case 2", "case 3", "case 4"]),
    "dates": indexed("day,a,b,c", [f"2024-01-0{day}" for day in range(1, 5)]),
}


@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_saved_forms_give_the_clean_table(text):
    assert read_table(text.encode()).values.tolist() == VALUES


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("text", [BODY, "Größe\n" + GERMAN])
def test_encodings(tmp_path, encoding, text):
    (tmp_path / "t.csv").write_bytes(text.encode(encoding))
    assert read_table(tmp_path / "t.csv").values.tolist() == VALUES


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("0.05", ""), r"line 3, column 2 \(b\): the cell is empty"),
        (CLEAN.replace(",1\n", ",\n"), r"line 2, column 3 \(c\): the cell is empty"),
        (BODY.replace("0.3", ""), "line 1, column 1: the cell is empty"),
        (BODY.replace("-0.6", ""), "line 1, column 2: the cell is empty"),
        (BODY.replace("0.3", "O.3"), "line 1, column 1: `O.3` is not a number"),
        (BODY.replace("-0.6", "x"), "line 1, column 2: `x` is not a number.*--header"),
        (BODY.replace("0.3,-0.6", "x,y"), "line 1.*is not a number"),
        (CLEAN.replace("0.3,-0.6", "x,y"), "line 2.*is not a number"),
        (CLEAN.replace("0.3,-0.6,1", "NA,NA,NA"), "line 2, column 1.*`NA` is not a number"),
        (CLEAN.replace("0.05", "inf"), "line 3.*not a finite number"),
        (CLEAN.replace("0.05", "1_0"), "line 3.*`1_0` is not a number"),
        (CLEAN.replace("0.05", "1e999"), "line 3.*`1e999`"),
        (CLEAN.replace("0.05", "1e200"), "line 3.*rescale"),
        (CLEAN.replace("0.75", "#N/A"), "line 3, column 1.*#N/A"),
        (CLEAN.replace(",0\n", "\n"), "line 3: the row has 2 cells, where others have 3"),
        (CLEAN.replace(",0\n", ",0,4\n"), "line 3: the row has 4 cells, where others have 3"),
        (BODY.replace(",1\n", "\n"), "line 1: the row has 2 cells"),
        (indexed("who,a,b,c", "wxyz").replace(",-0.6,1\n", "\n"), "line 2: the row has 2 cells"),
        (indexed("who,a,b,c", ["x", "y", "z", "Total"]), "line 5: `Total` looks like a summary"),
        (indexed("sex,a,b,c", "FMMF"), r"line 2, column 1 \(sex\).*--drop"),
        (indexed("cost,a,b,c", ["$1", "$2", "$4", "$7"]), r"line 2, column 1 \(cost\)"),
        ("a,b\n" + BODY, "line 1: the header has 2 cells, but the rows have 3"),
        (GERMAN.replace("0,05", "0.05"), "line 3, column 2.*`0.05`"),
        ('loss\n0.5\n""\n0.25\n', r"line 3, column 1 \(loss\): the cell is empty"),
        ("a,id\n0.5,1\n0.2,2\n0.1,3\n", r"column 2 \(id\) numbers the rows.*--drop 2"),
        (",Unnamed: 0,a\n0,0,0.5\n1,1,0.2\n2,2,0.1\n", "numbers the rows.*--drop 2"),
        ("cut,0.1,0.2\n" + BODY, "line 1, column 1: `cut` is not a number.*--header"),
        ("", "no rows of numbers"),
        ("a,b,c\n", "no rows of numbers"),
        ("PK\x03\x04...", "xlsx"),
    ],
)
def test_errors_say_where(text, message):
    with pytest.raises(InputError, match=message):
        read_table(text.encode())


@pytest.mark.parametrize(
    ("text", "option", "readings"),
    [
        ("0,1,2\n" + BODY, "header", {True: VALUES, False: [[0, 1, 2], *VALUES]}),
        (indexed(None, range(4)), "index", {True: VALUES, False: [[i, *row] for i, row in enumerate(VALUES)]}),
        ("1,234;2\n3;4\n", "decimal", {",": [[1.234, 2], [3, 4]], ".": [[1234, 2], [3, 4]]}),
        ("1.234;2\n3;4\n", "decimal", {".": [[1.234, 2], [3, 4]], ",": [[1234, 2], [3, 4]]}),
        ("0,3\n0,75\n", "decimal", {",": [[0.3], [0.75]], ".": [[0, 3], [0, 75]]}),
        ("loss\n2,5\n1,25\n", "decimal", {",": [[2.5], [1.25]]}),
    ],
)
def test_doubt_names_the_option_that_settles_it(text, option, readings):
    with pytest.raises(InputError, match=f"--{option}"):
        read_table(text.encode())
    for choice, values in readings.items():
        assert read_table(text.encode(), **{option: choice}).values.tolist() == values


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("0,1\n1,0\n0,0\n", [[0, 1], [1, 0], [0, 0]]),
        ("x\n1\n2\n3\n", [[1], [2], [3]]),
        ("x,y\n1,7\n2,5\n3,9\n", [[1, 7], [2, 5], [3, 9]]),
        ("1,-1,1\n", [[1, -1, 1]]),
        ("id,f\np1,0.5\np2,1\n", [[0.5], [1]]),
        ("1.234,5;2\n3;1 000\n", [[1234.5, 2], [3, 1000]]),
        ('"1,234.5",2\n3,"1,000"\n', [[1234.5, 2], [3, 1000]]),
    ],
)
def test_small_tables(text, values):
    assert read_table(text.encode()).values.tolist() == values


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("index", [True, False])
def test_a_square_shape_settles_numbered_rows_and_columns(header, index):
    gram = np.eye(4) + 1
    text = pd.DataFrame(gram).to_csv(header=header, index=index)
    assert read_table(text.encode(), square=True).values.tolist() == gram.tolist()


@pytest.mark.parametrize("values", [[[5, 1], [2, 0], [0, 2]], [[5, 1, 0], [7, 0, 1]]])
def test_nothing_else_is_dropped_to_make_a_square(values):
    text = "\n".join(",".join(map(str, row)) for row in values)
    assert read_table(text.encode(), square=True).values.tolist() == values


def test_what_was_set_aside_is_noted():
    table = read_table(("Losses\n" + indexed("id,a,b,c", "wxyz")).encode(), drop=["b"])
    assert table.notes == ["line 1 is a title", "line 2 is the header", "column 1 is an index"]
    assert table.place(0, 1) == "the input, line 3, column 4 (c)"


def test_arrays_frames_and_npy(tmp_path):
    frame = pd.DataFrame(VALUES, columns=list("abc"))
    np.save(tmp_path / "t.npy", VALUES)
    reread = pd.read_csv(io.StringIO(frame.to_csv()))
    for data in (VALUES, np.array(VALUES), frame, reread, frame.to_records(), tmp_path / "t.npy"):
        assert read_table(data).values.tolist() == VALUES
    assert read_table(frame.assign(kind="x"), drop="kind").values.tolist() == VALUES
    assert read_table(frame["a"]).values.shape == (4, 1)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([[1, 2], [3]], "row 2: the row has 1 cell"),
        ([[1, 2], [3, None]], "row 2, column 2: `None`"),
        (np.ma.masked_equal([[1, 2], [3, 4]], 3), "row 2, column 1"),
        (pd.DataFrame({"a": [1, 2], "b": pd.array([1, None], "Int64")}), r"row 2, column 2 \(b\)"),
        (np.array([[1j]]), "row 1, column 1"),
        (np.zeros((2, 2, 2)), "3 dimensions"),
        (np.zeros((0, 2)), "no rows"),
        (np.zeros((0, 2), object), "no rows"),
        (None, "single NoneType"),
        ("missing.csv", "cannot read missing.csv"),
    ],
)
def test_bad_arrays(data, message):
    with pytest.raises(InputError, match=message):
        read_table(data)


def test_a_pickle_is_never_loaded(tmp_path):
    np.save(tmp_path / "t.npy", np.array([{}], object))
    with pytest.raises(InputError, match="as an array of numbers"):
        read_table(tmp_path / "t.npy")
