import pytest

from tests.lessons.reading import assert_suggestions, numbers, solved, turns


@pytest.fixture(scope="module")
def run():
    return solved("20-retrieval")


def test_the_recording_holds_the_lessons_texts_and_no_others(run):
    recorded = run.execute("VECTORS[EMBEDDING_MODEL]").value
    assert list(recorded) == run.execute("[*PASSAGES.values(), *QUESTIONS]").value
    assert {len(vector) for vector in recorded.values()} == {384}


def test_meaning_finds_the_paraphrase_that_keywords_miss(run):
    assert run.cell("async def by_keywords").value == ["Payment"]
    assert run.cell('await by_keywords("My mug').value == []
    assert run.cell('(await by_meaning("My mug').value[0] == "Damage"


def test_keywords_find_the_part_number_that_meaning_misses(run):
    keywords, meaning = run.cell('by_keywords("Does part').text.splitlines()
    assert "['Spare handle'" in keywords and "Spare handle" not in meaning


def test_hybrid_search_has_the_best_recall(run):
    keywords, meaning, hybrid = numbers(run.cell("for search in").text)
    assert keywords < meaning < hybrid == 100


def test_the_answer_cites_its_passage(run):
    cell = run.cell("Search the handbook for")
    assert turns(cell)[0] == [("search_handbook", {"query": "Do you accept Visa?"})]
    assert "[Payment] We accept Visa" in cell.text
    passages = run.namespace["PASSAGES"]
    sent = cell.requests[1]["messages"][-1]["content"]
    assert (sum(text in sent for text in passages.values()), len(passages)) == (2, 10)


def test_suggestions(run):
    assert_suggestions(
        run,
        {
            "Which drink helps me at bedtime?": r"Meaning: +\['Caffeine'",
            "Can I get my money back?": r"Meaning: +\['Returns'",
        },
    )


def test_new_words_with_no_model_end_in_no_traceback(run):
    result = run.interact("", ["Is it safe with a nut allergy?"])
    assert result.error is None and "no vector came" in result.text
