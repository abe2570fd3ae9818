from looplab_site.bundles.tools import MODULES


def axe(page, include=None):
    """axe-core's serious and critical findings, on the page or within a selector, as text."""
    if not page.evaluate("'axe' in window"):
        page.evaluate((MODULES / "axe-core" / "axe.min.js").read_text(encoding="utf-8"))
    violations = page.evaluate(
        "async (include) => (await axe.run(include ?? document)).violations", include
    )
    return [
        f"{violation['id']} at {node['target']}: {node.get('failureSummary', '')}"
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
