"""`pyfetch`: one request, routed, limited, recorded and explained. It never retries."""

from collections.abc import AsyncIterator, Coroutine, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

from looplab import hosts, providers, tracing
from looplab.client import arguments, faults, routing, tab_model, weak_replies
from looplab.hosts.notes import Note
from looplab.http import DEFAULT_TIMEOUT, NetworkError, Request, Response
from looplab.providers import settings
from looplab.providers.endpoint import Endpoint
from looplab.runtime import cell


async def pyfetch(
    url: str,
    *,
    method: str = "GET",
    headers: Mapping[str, str] | None = None,
    body: str | bytes | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    **options: Any,
) -> Response:
    """Send one HTTP request and return its response, whatever the status. Needs `await`.

    Raises OSError if no answer comes, or if the server is silent for `timeout` seconds.
    """
    request = arguments.build_request(url, method, headers, body, timeout, options)
    return await start(request)


def start(request: Request) -> Coroutine[Any, Any, Response]:
    """Counts and records the call here, in the caller's frame. Awaiting the result sends it."""
    return _Exchange(settings.with_stand_in(request)).run()


class _Exchange:
    def __init__(self, request: Request) -> None:
        self._cell = cell.current()
        self._endpoint = settings.current()
        self._route = routing.route(request, self._endpoint)
        answered_by = self._route.answered_by
        if request.api and answered_by != "script":
            self._cell.count_call()
            self._cell.explain_error = lambda error: None
        if answered_by == "practice" and not self._endpoint.is_practice:
            self._cell.note_once(_stale_address(self._endpoint))
        changes: list[str] = []
        if answered_by == "network":
            request, changes = providers.adapt(request, self._endpoint)
        self._request = request
        self._fault = faults.next_fault(request)
        self._record = tracing.start_call(
            request, answered_by=answered_by, changes=changes, fault=self._fault
        )
        # Set if the call is going to fail by an injected fault, without reaching the endpoint.
        self._injected = faults.explanation(self._fault)
        self._problem = ""

    async def run(self) -> Response:
        try:
            with self._waiting():
                answer = await faults.send(self._request, self._fault, self._route.send)
                headers = providers.redact_data(dict(answer.headers))
                self._record.respond(answer.status, headers)
            response = Response(answer.status, headers, self._body(answer), self._request.url)
            if not response.is_stream:
                await response.bytes()
        except NetworkError as error:
            raise await self._explained(error) from None
        response.problem = self._problem
        return response

    @contextmanager
    def _waiting(self) -> Iterator[None]:
        try:
            with self._cell.waiting():
                yield
        except BaseException as error:
            self._record.fail(error)
            raise

    async def _body(self, answer: Response) -> AsyncIterator[bytes]:
        redactor = providers.StreamRedactor()
        chunks, received = answer.chunks(), bytearray()
        ended = False
        while not ended:
            try:
                with self._waiting():
                    chunk = await anext(chunks, None)
            except NetworkError as error:
                raise (await self._explained(error) if answer.is_stream else error) from None
            ended = chunk is None
            safe = redactor.flush() if chunk is None else redactor.feed(chunk)
            received += safe
            self._record.receive(safe)
            if ended:
                self._record.finish()
                self._remember_reply(bytes(received))
            # A loop may stop reading a stream at an error, and never reach its end.
            if ended or (answer.is_stream and b'"error"' in safe):
                self._explain_reply(answer.status, bytes(received))
            if safe:
                yield safe

    def _remember_reply(self, body: bytes) -> None:
        real = self._route.answered_by in ("tab", "network")
        # An injected flaw is not the model's. This fault leaves the model's own flaws in place.
        if self._request.api and real and self._fault in (None, "never_stops"):
            self._cell.explain_error = partial(weak_replies.explanation, self._request, body)

    def _explain_reply(self, status: int, body: bytes) -> None:
        if self._route.answered_by == "tab" and (own := tab_model.explanation(body)):
            self._report(own)
            return
        for_endpoint = providers.belongs_to(self._request.url, self._endpoint.base_url)
        if not (self._request.api or for_endpoint):
            return
        self._cell.last_failure = None
        if self._injected:
            self._report(self._injected)
        elif found := providers.explain(self._request, status, body, self._endpoint):
            self._report(Note(found.title, found.text, "bad"))

    async def _explained(self, error: NetworkError) -> NetworkError:
        if self._injected:
            self._report(self._injected)
        elif self._request.api and self._route.answered_by == "network":
            with self._cell.waiting():
                found = await providers.explain_failure(
                    self._request,
                    error.kind,
                    self._endpoint,
                    routing.over_network,
                    hosts.current().origin,
                )
            self._report(Note(found.title, found.text, "bad"))
            # A wrong key can look like CORS, so the first guess is left out.
            return type(error)(f"No answer from the model. {found.title}.", error.kind)
        return type(error)(providers.redact(str(error)), error.kind)

    def _report(self, problem: Note) -> None:
        self._record.explain(problem.title, problem.text)
        self._problem = f"{problem.title}. {problem.text}"
        if self._route.answered_by == "script":
            return
        if self._injected:
            self._cell.last_failure = problem  # expected, so worth a note only if it is fatal
        else:
            self._cell.note_once(problem)


def _stale_address(endpoint: Endpoint) -> Note:
    return Note(
        "This went to the practice model",
        f"You chose `{endpoint.model}`, but this request used an address from before that. "
        "Run the cell that builds the address from `LLM_BASE_URL` again.",
    )
