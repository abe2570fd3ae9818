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
from looplab.providers.keys import find_keys
from looplab.providers.presets import all_presets
from tests.looplab.providers.cases import INPUTS, RANDOM

NORMALIZERS = {"urls": normalize_url, "keys": normalize_key, "models": normalize_model}
CASES = [(table, case) for table in NORMALIZERS for case in INPUTS[table]]


@pytest.mark.parametrize(("table", "case"), CASES, ids=[ascii(c["input"]) for _, c in CASES])
def test_a_pasted_value_is_normalized_or_its_problem_is_named(table, case):
    normalize, context = NORMALIZERS[table], [case["url"]] if "url" in case else []
    if "problem" in case:
        with pytest.raises(InvalidSetting) as raised:
            normalize(case["input"], *context)
        assert raised.value.kind == case["problem"]
        assert RANDOM not in str(raised.value)
    else:
        assert normalize(case["input"], *context) == case["expected"]
        assert normalize(case["expected"], *context) == case["expected"]
    if "preset" in case:
        assert preset_for(case["expected"]) == case["preset"]


@pytest.mark.parametrize("normalize", NORMALIZERS.values())
def test_a_whole_document_is_refused(normalize):
    with pytest.raises(InvalidSetting, match="longer than"):
        normalize("a " * 500_000)


def test_every_presets_address_is_already_clean():
    for preset in all_presets():
        if preset["base_url"]:
            assert normalize_url(preset["base_url"]) == preset["base_url"]
            assert preset_for(preset["base_url"]) == preset["id"]


def test_every_presets_keys_are_found_whole():
    prefixes = [prefix for preset in all_presets() for prefix in preset.get("key_prefixes", [])]
    for key in [*(prefix + RANDOM for prefix in prefixes), f"sk-lm-Ab3dEf7h:{RANDOM}"]:
        assert find_keys(f"print('{key}')") == [key]


def test_keys_are_told_from_placeholders():
    assert [text for text in INPUTS["key_like"] if not looks_like_key(text)] == []
    assert [text for text in INPUTS["not_key_like"] if looks_like_key(text)] == []
