import json

import pytest

from practice_model.reasoning.types import Tool
from tests.practice_model.reasoning.skills.asking import decision, reply

MINUTES = (
    "The meeting began late. There was some chat about the weather. Everyone had coffee. "
    "We decided to move the launch to 14 March. People seemed tired. "
    "Ingrid will raise the budget to 4000 euros. The room was cold."
)
TALK = [
    "Hi, my name is Noor.",
    "Nice to meet you, Noor.",
    "I live in Leeds.",
    "Got it.",
    "Which gate is flight 88 at?",
    "Flight 88 is at gate 12.",
]


@pytest.mark.parametrize(
    ("text", "system"),
    [
        (f"Summarise this: {MINUTES}", None),
        (f"can you summarize the following please\n\n{MINUTES}", None),
        (f"{MINUTES}\n\nGive me a short summary.", None),
        (f'Sum up "{MINUTES}"', None),
        (MINUTES, "You are an editor. Summarise what the user sends."),
    ],
)
def test_a_summary_keeps_names_numbers_and_decisions(text, system):
    summary = reply(text, system=system)
    assert "14 March" in summary
    assert "Ingrid will raise the budget to 4000 euros." in summary
    assert len(summary) < len(MINUTES) * 0.6


@pytest.mark.parametrize(
    ("length", "most"), [("one sentence", 9), ("at most 12 words", 12), ("3 words", 3)]
)
def test_a_summary_honours_a_length(length, most):
    assert 0 < len(reply(f"Summarise in {length}: {MINUTES}").split()) <= most


def test_a_summary_as_bullets():
    lines = reply(f"Summarise as two bullet points:\n{MINUTES}").splitlines()
    assert [line[:2] for line in lines] == ["- ", "- "]


ROLES = ["user", "assistant"] * 3
TRANSCRIPT = "\n".join(f"{role}: {text}" for role, text in zip(ROLES, TALK, strict=True))
DUMP = json.dumps([{"role": r, "content": text} for r, text in zip(ROLES, TALK, strict=True)])


@pytest.mark.parametrize(
    "turns",
    [
        [*TALK, "Summarise our conversation."],
        [*TALK, "Summarise our conversation. Keep names and numbers."],
        [*TALK, "what did we talk about? summarize"],
        [f"Summarise this conversation:\n{TRANSCRIPT}"],
        [f"Summarise this conversation:\n{DUMP}"],
    ],
)
def test_the_model_can_answer_from_its_own_summary_even_summarised_again(turns):
    once = f"Summary so far:\n{reply(*turns)}"
    twice = reply("Thanks", "You're welcome.", "Summarise our chat.", system=once)
    for system in (once, f"Summary so far:\n{twice}"):
        assert "Noor" in reply("What is my name?", system=system)
        assert "Leeds" in reply("Where do I live?", system=system)
        assert "12" in reply("Which gate is flight 88 at?", system=system)


@pytest.mark.parametrize(
    "system",
    ["When users ask, summarise.", "Explain, then summarise.", "Write a short reply to each user."],
)
def test_an_ordinary_question_is_still_answered(system):
    assert "Paris" in reply("What is the capital of France?", system=system)


def test_a_tool_made_for_the_job_is_preferred():
    parameters = {
        "type": "object",
        "properties": {"text": {"type": "string"}},
        "required": ["text"],
    }
    tool = Tool("digest", "Summarise a text.", parameters)
    assert decision(f"Summarise this: {MINUTES}", tools=(tool,)).calls[0].name == "digest"


ROUTER = "Classify the message as billing, shipping or other. Reply with one word."
EXPLAINED = "Sort the note into one of:\n- garden: plants, soil, weeds\n- kitchen: pans, ovens"


@pytest.mark.parametrize(
    ("system", "text", "label"),
    [
        (ROUTER, "I was charged twice this month.", "billing"),
        (ROUTER, "My parcel has not arrived.", "shipping"),
        (ROUTER, "Do you like jazz?", "other"),
        (EXPLAINED, "The weeds are back.", "garden"),
        (None, "What's the sentiment of this: the soup was lovely", "positive"),
        (None, "Is this spam? You won a prize, click now", "Yes"),
        (None, "Classify as positive or negative: I love this lamp", "positive"),
        (None, "Is this review positive or negative? It was not good at all.", "negative"),
        (None, "Label this as one of: spam, not spam.\nText: Click to claim a prize", "spam"),
        (None, "Label this as one of: spam, not spam.\nText: Lunch at noon", "not spam"),
        (None, "Categorise into weather, music, or travel: will it rain on Sunday", "weather"),
    ],
)
def test_labels(system, text, label):
    assert reply(text, system=system) == label


def test_it_admits_when_no_label_fits():
    assert "can't tell" in reply("Classify as baroque or gothic: The door is blue.")


@pytest.mark.parametrize(
    ("question", "text", "verdict"),
    [
        ("Does the text mention a refund?", "Please refund me.", "yes"),
        ("Does the customer want a refund?", "I don't want a refund.", "no"),
        ("Does the answer say that the train is late?", "The train is 5 minutes late.", "yes"),
        ("Does the answer say that the train is late?", "The train is not late.", "no"),
        ("Does the answer mention 42?", "It is 41.", "no"),
        ("Is the reply polite?", "Thank you for waiting.", "yes"),
        ("Is the reply rude?", "Thank you for waiting.", "no"),
        ("Is the argument valid?", "All cats are green.", "I can't tell"),
    ],
)
def test_verdicts(question, text, verdict):
    assert reply(f"{question} Answer yes or no.\n\n{text}").startswith(verdict)
    assert reply(f"{question} Answer yes or no. {text}").startswith(verdict)
    assert reply(text, system=f"{question} Answer yes or no.").startswith(verdict)


def test_a_draft_uses_the_facts_and_only_those():
    facts = json.dumps({"repair": "finished", "cost": 45})
    message = "Message: I am Ravi. My bike is late, and I am annoyed."
    text = reply(f"Write a short reply.\n{message}\nFacts: {facts}")
    assert text.startswith("Hello Ravi,\n\nI'm sorry")
    assert "The repair is finished. The cost is 45." in text
    assert "The rent is due" in reply("Draft a note to Sam saying that the rent is due")
    assert "What should it say?" in reply("Write a reply to this: Where is my bike?")
