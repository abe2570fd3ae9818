"""Runs the learner's code for a check: offline, on varied inputs and against the clock."""

import inspect
import io
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field
from typing import Any

from looplab import tracing
from looplab.client import routing
from looplab.exercises import crashes
from looplab.exercises.scripted import Overrun, Script, ScriptedModel
from looplab.exercises.verdicts import Mistake, expect
from looplab.http import Request
from looplab.http.json_values import Json, as_dict
from looplab.runtime import prompts
from looplab.runtime.deadline import OutOfTime, deadline

SECONDS = 4.0
_WORDS = "amber basil cedar clove fennel ginger hazel juniper lemon maple nutmeg olive pepper sage"
_ABSENT = object()


@dataclass
class Run:
    """What one call of the learner's function did."""

    name: str
    value: Any = None
    error: BaseException | None = None
    # Why the API refused a request, if it did.
    refusal: str = ""
    # Whether it called the model again after the script had ended.
    overran: bool = False
    sent: list[Request] = field(default_factory=list)
    # The requests of `ask` and `approve`.
    asked: list[Json] = field(default_factory=list)
    printed: str = ""
    recording: tracing.Recording | None = None
    crash: str = ""

    @property
    def requests(self) -> list[Json]:
        """The body of each request, in order."""
        return [as_dict(request.json()) for request in self.sent]

    @property
    def steps(self) -> list[tuple[str, str]]:
        """The kind and label of each `trace` call."""
        steps = self.recording.to_json()["steps"] if self.recording else []
        return [
            (step["kind"], step.get("detail", step["text"])) for step in steps if "kind" in step
        ]

    def expect_clean(self) -> None:
        """End the check if the run was refused, crashed or would not stop."""
        expect(not self.refusal, f"The model's API refused your request: {self.refusal}")
        expect(not self.crash, self.crash)
        expect(
            not self.overran,
            f"`{self.name}` called the model again after its last reply: {len(self.sent)} times in "
            "all, which is more than it needed.",
        )


class Attempt:
    """The learner's notebook, as a check sees it."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace = namespace
        # Fresh values at each attempt, so that an answer cannot be learned from the advice.
        self._numbers = random.Random().sample(range(3000, 10000), 500)
        self.last_run: Run | None = None

    def number(self) -> int:
        """A four-digit number that this attempt has not used yet."""
        return self._numbers.pop()

    def word(self) -> str:
        """A word, such as `cedar4821`, that this attempt has not used yet."""
        words, number = _WORDS.split(), self.number()
        return f"{words[number % len(words)]}{number}"

    def get(self, name: str) -> Any:
        """The learner's variable or function of this name."""
        expect(
            name in self.namespace,
            f"The check needs `{name}`, and Python does not know that name. "
            "Run the cells above, and keep the names that the lesson gave.",
        )
        return self.namespace[name]

    @contextmanager
    def replacing(self, **values: object) -> Iterator[None]:
        """Give some of the notebook's names other values for this block."""
        before = {name: self.namespace.get(name, _ABSENT) for name in values}
        self.namespace.update(values)
        try:
            yield
        finally:
            for name, value in before.items():
                if value is _ABSENT:
                    self.namespace.pop(name, None)
                else:
                    self.namespace[name] = value

    def call(self, function: str | Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        """Call a plain function, and return its result."""
        name, target = self._resolve(function, args, kwargs)
        expect(
            not inspect.iscoroutinefunction(target),
            f"The lesson calls `{name}` without `await`, so write it with `def`, not `async def`.",
        )
        with self._watching(name, (), ()) as run:
            run.value = target(*args, **kwargs)
        run.expect_clean()
        return run.value

    async def run(
        self,
        function: str | Callable[..., Any],
        /,
        *args: Any,
        model: Script = None,
        answers: tuple[object, ...] | list[object] = (),
        tolerant: bool = False,
        **kwargs: Any,
    ) -> Run:
        """Await an async function, with `model` behind `pyfetch` and `answers` behind `approve`.

        A crash or a refused request ends the check, unless `tolerant` leaves that to the caller.
        """
        name, target = self._resolve(function, args, kwargs)
        awaitable = True
        with self._watching(name, model, tuple(answers)) as run:
            result = target(*args, **kwargs)
            awaitable = inspect.isawaitable(result)
            run.value = await result if awaitable else result
        expect(awaitable, f"The lesson awaits `{name}`, so write it with `async def`.")
        if inspect.iscoroutine(run.value):
            run.value.close()
            raise Mistake(f"`{name}` returned a coroutine, not a result. {crashes.MISSING_AWAIT}")
        if not tolerant:
            run.expect_clean()
        return run

    def _resolve(
        self, function: str | Callable[..., Any], args: tuple[Any, ...], kwargs: Json
    ) -> tuple[str, Callable[..., Any]]:
        target = self.get(function) if isinstance(function, str) else function
        name = function if isinstance(function, str) else getattr(function, "__name__", "it")
        expect(callable(target), f"`{name}` should be a function.")
        try:
            inspect.signature(target).bind(*args, **kwargs)
        except TypeError as error:
            advice = f"The check could not call `{name}`: {error}. Keep the starter's parameters."
            raise Mistake(advice) from None
        return name, target

    @contextmanager
    def _watching(self, name: str, script: Script, answers: tuple[object, ...]) -> Iterator[Run]:
        model, printed = ScriptedModel(script), io.StringIO()
        run = self.last_run = Run(name, sent=model.sent)

        def answer(request: Json) -> object:
            run.asked.append(request)
            if len(run.asked) > len(answers):
                raise Mistake(f"It asked the person more questions than the {len(answers)} needed.")
            return answers[len(run.asked) - 1]

        try:
            with (
                redirect_stdout(printed),
                routing.intercept(model),
                prompts.answering(answer),
                tracing.capture() as run.recording,
                deadline(SECONDS),
            ):
                yield run
        except OutOfTime:
            raise Mistake(
                f"`{name}` was still running after {SECONDS:g} seconds. "
                "Look for a loop that never ends."
            ) from None
        except Mistake:  # from a function that the check lent to the learner's code
            raise
        except Overrun:
            run.overran = True
        except (Exception, SystemExit) as error:
            run.error, run.crash = error, crashes.explain(name, error, self.namespace)
        finally:
            run.refusal, run.printed = model.refusal, printed.getvalue()
