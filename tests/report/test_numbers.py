import pytest

from reportgen.report.numbers import Numbers


@pytest.mark.parametrize(
    ("form", "value", "written"),
    [
        ("percent", 0.265, "26%"),
        ("percent", 0.031, "3.1%"),
        ("percent", 0.9972, "99.7%"),
        ("percent", 0.99999, ">99.9%"),
        ("percent", 0.00001, "<0.01%"),
        ("percent", 1.0, "100%"),
        ("amount", 180921.2, "181,000"),
        ("amount", -0.012345, "−0.0123"),
        ("amount", 3.2e40, "3.20e+40"),
        ("exact", 1977.0, "1977"),
        ("exact", 0.1 + 0.2, "0.3"),
        ("short", 250000.0, "250K"),
        ("short", 250001.0, "250,001"),
        ("fixed", -0.001, "0.00"),
    ],
)
def test_numbers_are_written_for_a_reader(form, value, written):
    assert getattr(Numbers("en"), form)(value) == written


def test_another_language_brings_its_own_marks():
    assert (Numbers("de").fixed(1234.5, 1), Numbers("ja").short(250000.0)) == ("1.234,5", "25万")
