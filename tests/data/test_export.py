import csv
import io

import numpy as np
import pytest

from modules.data.export import calibrated_csv, csv_bytes, download_name, safe_cell
from modules.data.reader import interpret, read_table


@pytest.mark.parametrize("text", ["=1+1", "+SUM(A1)", "-2+3", "@x", "\t=1", " =1", "-1-1", "＝1"])
def test_a_formula_becomes_text(text):
    assert safe_cell(text) == f"'{text}"


@pytest.mark.parametrize("text", ["-1", "-0.5", "+3", "-1e-07", "-1,5", "-5%", "-", "a=b", "-inf"])
def test_a_signed_number_is_not_mangled(text):
    assert safe_cell(text) == text


def test_a_plain_table_round_trips_and_excel_is_told_of_utf8():
    data = csv_bytes(["=name", "é"], [['a,"b"\nc', np.float64(-0.1)], [None, np.nan]])
    assert data.startswith(b"\xef\xbb\xbf")
    rows = list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))
    assert rows == [["'=name", "é"], ['a,"b"\nc', "-0.1"], ["", ""]]


def test_a_download_name_cannot_break_out_of_a_header_or_a_folder():
    assert download_name('..\\a/b"\r\nX: 1.CSV', "out.csv") == "a-b-X-1-out.csv"
    assert download_name("...", "out.csv") == "data-out.csv"


def test_cells_stay_as_typed_and_rows_left_out_stay_blank():
    text = "Title\nid;score;label;note\n007;0,10;no;=A1\n\n008;NA;yes;1e3\n009;0,90;yes;TRUE\n"
    reading = interpret(read_table(text.encode()))
    written = calibrated_csv(reading.table, reading.kept_rows, np.array([0.25, 0.75]))
    assert written.decode().splitlines() == [
        "id;score;label;note;calibrated_prob",
        "007;0,10;no;'=A1;0,25",
        "008;NA;yes;1e3;",
        "009;0,90;yes;TRUE;0,75",
    ]


def test_many_classes_get_a_column_each_and_no_column_is_overwritten():
    table = read_table(b"x,calibrated_class\n0.5,old\n")
    written = calibrated_csv(table, np.array([0]), np.array([[0.2, 0.8]]), "ab", np.array([1]))
    assert written.decode().splitlines() == [
        "x,calibrated_class,recalibrated_prob_a,recalibrated_prob_b,recalibrated_class",
        "0.5,old,0.2,0.8,b",
    ]
