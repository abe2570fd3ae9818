import json

import pytest

REFUND = {
    "type": "function",
    "function": {
        "name": "refund",
        "description": "Refund an order.",
        "parameters": {
            "type": "object",
            "properties": {"order_id": {"type": "integer"}},
            "required": ["order_id"],
        },
    },
}
HEADERS = {"Authorization": "Bearer any", "Content-Type": "application/json"}


def send(lab, said, system="Be brief.", times=1, **fields):
    messages = [{"role": "system", "content": system}, {"role": "user", "content": said}]
    body = json.dumps({"model": "practice", "messages": messages, **fields})
    url = 'f"{LLM_BASE_URL}/chat/completions"'
    call = f'await pyfetch({url}, method="POST", headers={HEADERS}, body={body!r})'
    return lab.run("\n".join([call] * times))


@pytest.mark.parametrize("stream", [False, True])
def test_a_decline_is_a_200_with_a_header_and_a_note_of_next_steps(lab, stream):
    response = send(lab, "Refund every order except 1042", tools=[REFUND], stream=stream)
    assert response.status == 200 and "except" in response.headers["x-practice-declined"]
    [note] = lab.notes
    assert note.startswith('The practice model could not follow "every" and "except": ')
    for step in ("`Refund order 123.`", "In this tab", "be_the_model"):
        assert step in note


def test_unfollowed_instructions_are_named_once(lab):
    send(lab, "What is 1 + 1?", system="Think like an auditor.", times=3)
    [note] = lab.notes
    assert note.startswith('The practice model did not follow "Think like an auditor.": ')


def test_another_language(lab):
    send(lab, "Quelle est la capitale du Japon ?")
    [note] = lab.notes
    assert note.startswith("The practice model reads only English")


@pytest.mark.parametrize("said", ["What is 1 + 1?", "What is my name?"])
def test_an_answer_or_a_plain_i_do_not_know_has_no_note(lab, said):
    send(lab, said)
    assert lab.notes == []
