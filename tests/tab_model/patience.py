"""Waits for a cell that a real model may keep busy for many minutes."""

CELL_MS = 3_600_000


def run_and_agree(notebook, index):
    """Runs a cell for as long as it takes, as a learner who allows and downloads everything."""
    page = notebook.page
    notebook.start(index)
    notebook.evaluate(
        "document.body.removeAttribute('data-ran');"
        "const end = () => document.body.setAttribute('data-ran', '');"
        "window.runningCell.then(end, end);"
    )
    download = page.get_by_role("dialog").get_by_role("button", name="Download")
    question, ended = page.get_by_role("button", name="Allow").or_(download), "[data-ran]"
    while True:
        question.or_(page.locator(ended)).first.wait_for(state="attached", timeout=CELL_MS)
        if page.locator(ended).count():
            return notebook.output(index)
        # By element, because the next question's button may come before this one goes.
        button = question.first.element_handle()
        button.click()
        button.wait_for_element_state("hidden", timeout=CELL_MS)
