"""The dialog's tests run the same table."""

import pytest

from looplab.providers import (
    InvalidSetting,
    looks_like_key,
    normalize_key,
    normalize_model,
    normalize_url,
    preset_for,
)
from looplab.providers.presets import all_presets
from tests.looplab.providers.cases import PASTED, RANDOM

MENDERS = {"urls": normalize_url, "keys": normalize_key, "models": normalize_model}
CASES = [(table, case) for table in MENDERS for case in PASTED[table]]


@pytest.mark.parametrize(("table", "case"), CASES, ids=[ascii(c["pasted"]) for _, c in CASES])
def test_a_pasted_value_is_mended_or_its_problem_is_named(table, case):
    mend, context = MENDERS[table], [case["url"]] if "url" in case else []
    if "problem" in case:
        with pytest.raises(InvalidSetting) as raised:
            mend(case["pasted"], *context)
        assert raised.value.kind == case["problem"]
        assert RANDOM not in str(raised.value)
    else:
        assert mend(case["pasted"], *context) == case["mended"]
        assert mend(case["mended"], *context) == case["mended"]
    if "preset" in case:
        assert preset_for(case["mended"]) == case["preset"]


@pytest.mark.parametrize("fix", MENDERS.values())
def test_a_whole_document_is_refused(mend):
    with pytest.raises(InvalidSetting, match="longer than"):
        mend("a " * 500_000)


def test_every_presets_address_is_already_clean():
    for preset in all_presets():
        if preset["base_url"]:
            assert normalize_url(preset["base_url"]) == preset["base_url"]
            assert preset_for(preset["base_url"]) == preset["id"]


def test_keys_are_told_from_placeholders():
    assert [text for text in PASTED["key_like"] if not looks_like_key(text)] == []
    assert [text for text in PASTED["not_key_like"] if looks_like_key(text)] == []
