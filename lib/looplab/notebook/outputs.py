"""Outputs that go to the running IPython cell."""

from typing import Any

from looplab.hosts import Bundle, Host
from looplab.notebook.link import new_id


class ShellOutputs(Host):
    paced = True

    def __init__(self, shell: Any) -> None:
        self.shell = shell

    def show(self, bundle: Bundle) -> str:
        output_id = new_id()
        self._publish(output_id, bundle, update=False)
        return output_id

    def update(self, output_id: str, bundle: Bundle) -> None:
        self._publish(output_id, bundle, update=True)

    def _publish(self, output_id: str, bundle: Bundle, *, update: bool) -> None:
        transient = {"display_id": output_id}
        self.shell.display_pub.publish(bundle, metadata={}, transient=transient, update=update)
