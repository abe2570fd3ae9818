import pytest

from looplab_site.authoring.mutants import mutants_of


def changes(source, kind):
    return [m for m in mutants_of(source) if m.change.startswith(kind)]


def test_each_kind_of_slip_is_made_once_with_its_line():
    source = 'if a:\n    f({"k": 1})\n    g()'
    assert {(m.line, m.source) for m in mutants_of(source)} == {
        (1, "pass"),
        (1, "if not a:\n    f({'k': 1})\n    g()"),
        (2, "if a:\n    pass\n    g()"),
        (2, "if a:\n    f({'k_x': 1})\n    g()"),
        (2, "if a:\n    g()\n    f({'k': 1})"),
        (3, "if a:\n    f({'k': 1})\n    pass"),
    }


def test_tests_are_inverted_whole_and_in_parts_but_defaults_are_not():
    inverted = changes("x = [n for n in ns or [] if a and b]", "Invert")
    assert [m.change for m in inverted] == ["Invert `a and b`", "Invert `a`", "Invert `b`"]


def test_keys_are_renamed_where_they_are_read():
    renamed = changes("d['a'].get('b', 'c')[0]", "Rename")
    assert {m.source for m in renamed} == {"d['a_x'].get('b', 'c')[0]", "d['a'].get('b_x', 'c')[0]"}


@pytest.mark.parametrize(
    "source", ["a = x[0]\nb = x[1]", "import re\ndef f():\n    return re.sub()", "a = 1\nb = 2"]
)
def test_a_swap_that_cannot_matter_is_left_out(source):
    assert changes(source, "Swap") == []


@pytest.mark.parametrize(
    "source",
    [
        "a = 1\nb = a",
        "b = a\na = 1",
        "a = 1\na = 2",
        "x[0] = 1\nb = y[0]",
        "x += [1]\nb = y[0]",
        "a = 1\nf()",
        "from m import T\ndef f(a: T): ...",
        "def f():\n    'Doc.'\n    a = 1",
        "def f():\n    a = x[0]\n    return 1",
    ],
)
def test_a_swap_that_could_matter_is_made(source):
    assert len(changes(source, "Swap")) == 1


def test_a_mutant_that_does_not_compile_is_left_out():
    source = "def f():\n    n = 0\n    def g():\n        nonlocal n"
    assert "Drop `n = 0`" not in [m.change for m in mutants_of(source)]
