"""Reads a message's content: a string, or a list of text parts."""

from practice_model.api.fields import Fields

_TO_STRING = "Turn the value into text first, with json.dumps(value) or str(value)."


def read_text(message: Fields, key: str, part_types: tuple[str, ...]) -> str:
    value = message.required(key, str, list, advice=_TO_STRING)
    if isinstance(value, str):
        return value
    advice = (
        f'A list here holds parts such as {{"type": "{part_types[0]}", "text": "..."}}, and '
        "only text is read here. To send a list as data, use json.dumps(value)."
    )
    texts = []
    for part in message.children(key, advice, if_empty=_TO_STRING):
        kind = part.choice("type", part_types, advice)
        texts.append(part.required("refusal" if kind == "refusal" else "text", str))
    return "\n".join(texts)
