"""Numbers in a table that are no data: identifiers, a header of numbers, and rows with nothing in them."""

import numpy as np
import pandas as pd
import pytest

from symbound import InputError, rademacher, simulate

RNG = np.random.default_rng(0)
LOSSES = pd.DataFrame(RNG.integers(0, 100, (12, 4)) / 100, columns=list("abcd"))
ERRORS = RNG.integers(0, 2, (12, 4))
IDS = RNG.permutation(900)[:12] + 100


def forms(frame, **options):
    return [frame, frame.to_csv(index=False, **options).encode()]


def with_column(place, name, values):
    frame = LOSSES.copy()
    frame.insert(place, name, values)
    return frame


@pytest.mark.parametrize("name", ["patient_id", "PatientID", "Subject no.", "user", "image id"])
@pytest.mark.parametrize("kind", ["finite", "linear"])
def test_a_first_column_named_as_an_identifier_is_set_aside(name, kind):
    for data in forms(with_column(0, name, IDS)):
        result = rademacher(data, kind)
        assert result.value == pytest.approx(rademacher(LOSSES, kind).value) and "column 1 is an index" in result.notes


@pytest.mark.parametrize(
    ("place", "name", "values", "kind"),
    [
        (4, "patient_id", IDS, "finite"),
        (2, "patient_id", IDS, "rbf"),
        (0, "patient_id", np.repeat(IDS[:6], 2), "finite"),
        (0, "Fallnummer", IDS, "finite"),
        (1, "visit", np.arange(501, 513), "stumps"),
        (1, "visit", np.sort(IDS), "linear"),
    ],
)
def test_other_identifiers_are_a_doubt(place, name, values, kind):
    frame = with_column(place, name, values)
    for data in forms(frame) + ([] if "id" in name else [frame.to_numpy(), forms(frame, header=False)[1]]):
        with pytest.raises(InputError, match=rf"column {place + 1}.*--drop {place + 1}.*--no-index"):
            rademacher(data, kind)
        assert rademacher(data, kind, drop=place + 1).value == pytest.approx(rademacher(LOSSES, kind).value)
        assert rademacher(data, kind, index=False).columns == 5


@pytest.mark.parametrize(
    ("name", "values", "kind"),
    [("loss_id", ERRORS[:, 0], "finite"), ("hybrid", ERRORS[:, 0] * 2, "finite"), ("atomic number", IDS, "linear")],
)
def test_columns_of_data_are_kept(name, values, kind):
    assert [rademacher(data, kind).columns for data in forms(with_column(0, name, values))] == [5, 5]


@pytest.mark.parametrize(
    ("top", "rest"),
    [
        ([0.1, 0.25, 0.5, 0.9], ERRORS),
        ([3, 5, 2, 7], 2 * ERRORS - 1),
        ([2019, 2020, 2022, 2021], 9 * LOSSES.to_numpy()),
        ([0.2, 0.4, 0.6, 0.8], LOSSES.to_numpy()),
        ([0.001, 0.01, 0.1, 1], LOSSES.to_numpy()),
    ],
)
def test_a_header_of_numbers_is_a_doubt(top, rest):
    array = np.vstack([top, rest])
    for data in [array, *forms(pd.DataFrame(array), header=False)]:
        with pytest.raises(InputError, match=r"(line|row) 1: .*--header or --no-header"):
            rademacher(data)
        assert rademacher(data, header=True).value == pytest.approx(rademacher(rest).value)
        assert rademacher(data, header=False).points == 13
    assert rademacher(pd.DataFrame(rest, columns=top)).points == 12


@pytest.mark.parametrize(
    "rows", [[[0.5, 1], [0, 1], [1, 0]], [[1, 2], [3, 0], [7, 2]], [[2.5], [0.5], [0], [1], [0], [1]]]
)
def test_tiny_tables_raise_no_doubt(rows):
    assert rademacher(rows).points == len(rows)


@pytest.mark.parametrize("row", [0, 5])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_missing_point_is_named(row, delimiter):
    frame = LOSSES.copy()
    frame.iloc[row] = np.nan
    with pytest.raises(InputError, match=f"line {row + 2}, .*empty"):
        rademacher(frame.to_csv(index=False, sep=delimiter).encode())


def test_empty_cells_below_the_table_are_reported():
    result = rademacher(forms(LOSSES)[1] + b",,,\n\n,,,\n")
    assert result.points == 12 and "empty cells skipped on lines 14, 16" in result.notes


def test_masked_rows_in_a_list_are_not_read():
    with pytest.raises(InputError, match="row 2, column 1"):
        rademacher(list(np.ma.masked_equal([[0.5, 0.25], [-999, 0.5]], -999)))


def test_what_a_mask_hides_is_not_taken_from_a_users_function():
    def hiding(values):
        return np.ma.array(values, mask=np.arange(len(values)) == 0)

    with pytest.raises(InputError, match="the maximiser must return"):
        rademacher(hiding, points=5, value_range=(-1, 1), draws=4)
    with pytest.raises(InputError, match="must be finite"):
        simulate("hoeffding-iid", a=0, b=1, mu=0.5, epsilon=0.1, trials=5, sampler=lambda rng, m: hiding(rng.random(m)))


def test_a_gap_says_that_it_rests_on_the_maximiser():
    gap = rademacher(lambda signs: signs, points=5, value_range=(-1, 1), draws=4, delta=0.1).gap
    assert any("maximiser" in assumption for assumption in gap.assumes)
