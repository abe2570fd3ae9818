"""What happened in one lesson, as Markdown to read beside its prose."""

from textwrap import indent


class Report:
    """It is written after every cell, so a run that is stopped leaves what it saw."""

    def __init__(self, path, title):
        self.path, self.heading = path, f"# {title}"
        self.sections, self.problems, self.endings = [], [], []
        self.calls = self.seconds = 0

    def passed_before(self):
        start = f"{self.heading}\n\nPassed"
        return self.path.exists() and self.path.read_text(encoding="utf-8").startswith(start)

    def add(self, cell, output, seconds):
        replies = [_reply(trace, call) for trace in output.traces for call in trace["calls"]]
        self.calls += len(replies)
        self.seconds += seconds
        if output.error and "raises" not in cell.tags:
            *frames, last_line = output.error.strip().splitlines()
            # An error of one line comes with a note: a reply was of no use, or a limit was met.
            (self.problems if frames else self.endings).append(f"{cell.place}: {last_line}")
        failed = [check for check in output.checks if check["status"] != "passed"]
        self.problems += [f"{cell.place}: {check['message']}" for check in failed]
        if replies or output.error:
            parts = [f"## Line {cell.place.line}, {seconds:.0f} s", indent(cell.source, "    ")]
            parts += ["The replies:", indent("\n".join(replies), "    ")]
            self.sections += [*parts, "The cell showed:", indent(output.text, "    ")]
        self._write("Unfinished")

    def finish(self):
        self._write("Failed" if self.problems else "Passed")

    def _write(self, verdict):
        summary = f"{verdict}: {self.calls} calls in {self.seconds:.0f} s."
        problems = [f"- {problem}" for problem in self.problems]
        problems += [f"- Ended early, with a note. {ending}" for ending in self.endings]
        self.path.parent.mkdir(parents=True, exist_ok=True)
        text = "\n\n".join([self.heading, summary, *problems, *self.sections])
        self.path.write_text(text + "\n", encoding="utf-8")


def _reply(trace, call):
    said = [trace["texts"][item] for item in call.get("reply", [])]
    if not said and "response" in call:
        said = [trace["texts"][call["response"]][-500:]]
    who = f"fault {call['fault']}" if "fault" in call else call["by"]
    return f"{who}, {call.get('status')}: {' '.join(said)}"
