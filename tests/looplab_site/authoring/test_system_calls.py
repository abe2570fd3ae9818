from looplab_site.authoring import check_course
from tests.looplab_site.courses import code, line_of, write_course


def test_what_works_only_on_this_computer_is_reported_at_its_line(tmp_path):
    (tmp_path / "shared.csv").write_text("1")
    cases = {
        "import os\nos.system('exit 0')": "starts a program",
        "import threading\nthreading.Thread(target=int).start()": "starts a thread",
        f"open({str(tmp_path / 'shared.csv')!r}).close()": "only on this computer",
        "open('../shared.csv')": "copy it there",
        "open('pri' + 'ces.csv')": "list it under `files`",
    }
    lessons = {
        f"a{n}": {"lesson.md": "# A\n\n" + code(source), "prices.csv": ""}
        for n, source in enumerate(cases)
    }
    problems = check_course(write_course(tmp_path, lessons))
    for problem, (source, words) in zip(problems, cases.items(), strict=True):
        assert words in problem.message
        assert line_of(problem.place) == source.split("\n")[-1]
