"""Marks what students hand in. See docs/instructors/marking.md."""
