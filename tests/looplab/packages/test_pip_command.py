import pytest

from looplab.packages.pip_command import PipError, parse, refuse_shell_pip


@pytest.mark.parametrize(
    "line",
    [
        "install numpy pandas>=2",
        "install -qU numpy 'pandas>=2'  # for the table, it's needed",
        'install numpy --upgrade "pandas>=2" --quiet',
        "install numpy, pandas>=2",
    ],
)
def test_lines_from_quick_starts_mean_the_same(line):
    assert parse(line).requirements == ["numpy", "pandas>=2"]


def test_a_requirements_file_may_come_from_windows(tmp_path):
    (tmp_path / "r.txt").write_bytes(b"\xef\xbb\xbfnumpy  # sums\r\n\r\n# none\r\nrich>=14\r\n")
    assert parse(f"install -r '{tmp_path}/r.txt'").requirements == ["numpy", "rich>=14"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "action"),
        ("install", "no package"),
        ("uninstall numpy", "uninstall"),
        ("install --editable .", "--editable"),
        ("install 'numpy", "never closed"),
        ("install -r absent.txt", "absent.txt"),
    ],
)
def test_a_line_that_cannot_work_says_why(line, words):
    with pytest.raises(PipError, match=words):
        parse(line)


@pytest.mark.parametrize(
    "start", ["pip", "pip3", "python -m pip", "uv pip", "{sys.executable} -m pip"]
)
def test_pip_in_a_shell_points_to_the_magic(start):
    with pytest.raises(PipError, match="`%pip install -q numpy`"):
        refuse_shell_pip(f"{start} install -q numpy")


def test_other_shell_commands_pass():
    assert refuse_shell_pip("pipx --version") is None
