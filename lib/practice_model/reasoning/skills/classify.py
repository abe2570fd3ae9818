"""Choosing a label for a text, and yes-or-no judgements, by the words that they share."""

import re

from ..language.lexicon import table, word_set
from ..language.text import join_naturally, sentences, stem, terms, with_synonyms, words
from ..types import Decision, Prompt
from .task import commanding, find_task

_ASKS_FOR_LABEL = commanding(
    r"classify|categori[sz]e|label|sort|route|triage|tag|decide (?:whether|if|which)"
    r"|(?:which|what)(?:(?: is|'s) the)? (?:category|label|sentiment|department|team)"
    r"|(?:answer|reply|respond) with (?:exactly |only |just )?one (?:word|of|label)"
    r"|is (?:this|it|the \w+)(?: \w+)? (?:[\w-]+,? ){1,6}or(?! not?\b)"
)
_VERDICTS = r"\b(yes|true|pass)\W{0,2}(?: or |/)\W?(no|false|fail)\b"
_ASKS_FOR_VERDICT = re.compile(
    rf"{_VERDICTS}|^(?:is|does) (?:this|the following) (?:\w+ ){{0,5}}\w+[?:]", re.I
)
_LIST_OPENS = re.compile(
    r"\b(?:one of(?: these| the following)?(?: \w+(?=:))?|as(?: either)?|into|either|is|to"
    r"|labels|categories|options|classes|word)\b(?: are)?:?\s|:\s|\(",
    re.I,
)
_CATCH_ALLS = ("other", "unknown", "none", "neutral", "general", "unclear", "normal", "ham", "not")
_OPPOSITE = {"positive": "negative", "negative": "positive"}
_ABOUT_THE_TEXT = "text message email review answer reply response customer mention contain say "
_ABOUT_THE_TEXT += "include state following ask request want sound seem writer user"
_ENOUGH = 0.5


def classify(prompt: Prompt) -> Decision | None:
    task = find_task(prompt, _ASKS_FOR_LABEL)
    labels = labels_in(task.instruction) if task else {}
    if task is None or len(labels) < 2:
        return None
    if task.history and not re.search("classif|categor|label", task.instruction, re.I):
        return None  # "Is it hot or cold?" is a question about the world, not about a text.
    label, why = best_label(labels, task.material)
    if label is None:
        options = join_naturally(labels, "or")
        return Decision(
            f"I can't tell from its words whether that is {options}.",
            (),
            why,
            "unknown: no label fits",
        )
    return Decision(label, (), why)


def labels_in(instruction: str) -> dict[str, str]:
    """The labels that an instruction lists, each with its explanation if it has one."""
    bullets = re.findall(
        r"^\s*[-*] *[\"'`]?([\w /-]+?)[\"'`]?(?:(?::| - | \()(.*))?$", instruction, re.M
    )
    if len(bullets) > 1:
        return dict(bullets)
    explained = dict(re.findall(r"(\w+)[\"'`]? \(([^()]*)\)", instruction))
    if len(explained) > 1:
        instruction = re.sub(r" \([^()]*\)", "", instruction)
    for sentence in sentences(instruction):
        opening = [found.end() for found in _LIST_OPENS.finditer(sentence)]
        listed = re.split(r",? (?:or|and) |, ?| ?[/|] ?", sentence[min(opening, default=0) :])
        for start in opening:
            rest = re.split(r",? (?:or|and) |, ?| ?[/|] ?", sentence[start:])
            listed = rest if len(rest) >= len(listed) else listed
        labels = [re.sub(r"^an? ", "", label.strip(" .:?\"'`()[]")) for label in listed]
        if len(labels) > 1 and opening:
            if re.match(r"(?:this|it|the)\b", labels[0], re.I):
                labels[0] = labels[0].split()[-1]
            return {one: explained.get(one, "") for one in labels if 0 < len(one.split()) <= 3}
    moods = ("positive", "negative", "neutral") if "sentiment" in instruction.lower() else ()
    return dict.fromkeys(moods, "")


def best_label(labels: dict[str, str], text: str) -> tuple[str | None, str]:
    """The label that the text's words point to, or None, and why."""
    said, denied = _claims(text)
    found = {label: _evidence(label, note, said, denied) for label, note in labels.items()}
    scores = {label: sum(evidence.values()) for label, evidence in found.items()}
    first, second = [*sorted(scores.values(), reverse=True), 0.0, 0.0][:2]
    if first >= _ENOUGH and first > second:
        label = max(scores, key=scores.__getitem__)
        cues = join_naturally(f"'{word}'" for word in list(found[label])[:3])
        return label, f"Of the labels, '{label}' is nearest to the text's words: {cues}."
    why = "The text's words point to " + (
        "several labels alike" if first >= _ENOUGH else "no label"
    )
    spare = [label for label in labels if {*words(label)[:1]} & {*_CATCH_ALLS}]
    return (spare[0], f"{why}, so it took the catch-all.") if spare else (None, f"{why}.")


def _claims(text: str) -> tuple[dict[str, str], dict[str, str]]:
    """The stems that a text asserts and those that it denies, each with the word as written."""
    said: dict[str, str] = {}
    denied: dict[str, str] = {}
    for clause in re.split(r"[.,;!?\n]| but | and ", re.sub("n['’]t\\b", " not", text[:6000])):
        negated = 0
        for word in words(clause):
            if word in word_set("negation"):
                negated = 5
            (denied if negated else said)[stem(word)] = word
            negated = max(0, negated - 1)
    if "?" in text:
        said["?"] = "?"
    return said, denied


def _signs(qualities: list[str]) -> list[str]:
    """Words that are typical of a text with this quality."""
    return [
        sign if sign == "?" else stem(sign)
        for names, signs in table("skills", "signs").items()
        if set(map(stem, names.split())).intersection(qualities)
        for sign in signs.split()
    ]


def _evidence(
    label: str, note: str, said: dict[str, str], denied: dict[str, str]
) -> dict[str, float]:
    if words(label)[:1] in (["not"], ["non"], ["no"]):
        return {}
    own = terms(label)
    vocabulary = with_synonyms(own + terms(note))
    signs = _signs(own)
    evidence = {
        word: max(float(term in vocabulary), (0.5 if term == "?" else 0.8) * (term in signs))
        for term, word in said.items()
    }
    # "Not good" is negative, and "my parcel has not arrived" is still about delivery.
    pole = next((pole for pole in _OPPOSITE if _signs([stem(pole)])[0] in signs), None)
    flipped = _signs([stem(_OPPOSITE[pole])]) if pole else signs
    for term, word in denied.items():
        evidence[f"not {word}"] = 0.8 * (term in flipped and term not in own)
    return {word: weight for word, weight in evidence.items() if weight}


def judge(prompt: Prompt) -> Decision | None:
    task = find_task(prompt, _ASKS_FOR_VERDICT)
    if task is None:
        return None
    question, text = _question_and_text(task.instruction, task.text)
    if not (question and text):
        return None
    verdict, why = holds(question, text)
    offered = re.search(_VERDICTS, task.instruction, re.I)
    if not (verdict or offered):
        return None  # A lack of signs is too weak to volunteer as a "no".
    if verdict is None:
        return Decision("I can't tell from the words of that text.", (), why, "unknown: no verdict")
    yes, no = offered.groups() if offered else ("Yes", "No")
    return Decision(yes if verdict else no, (), why)


def _question_and_text(instruction: str, material: str) -> tuple[str, str]:
    asking = re.compile(r"\b(?:is|are|does|do|did|has|was|whether|if)\b.+", re.I)
    for sentence in sentences(re.sub(_VERDICTS, "", instruction, flags=re.I)):
        if not re.match("you are", sentence, re.I) and (question := asking.search(sentence)):
            return question[0], material
    for sentence in sentences(material):
        if sentence.endswith("?") and (question := asking.match(sentence)):
            return question[0], material.replace(sentence, "").strip()
    return "", material


def holds(claim: str, text: str) -> tuple[bool | None, str]:
    """Whether a text bears out a claim or a question about it, or None if that is beyond words."""
    wanted = [term for term in terms(claim) if term not in terms(_ABOUT_THE_TEXT)]
    said, denied = _claims(text)
    if not wanted:
        return None, "The question gives no words to look for."
    if len(wanted) == 1 and _signs(wanted):
        evidence = _evidence(wanted[0], "", said, denied)
        if evidence and wanted[0] not in denied:
            return True, f"The text has '{next(iter(evidence))}', which is a sign of that."
        return False, "The text shows none of the usual signs of that, or denies it."
    asserted, negated = with_synonyms(said), with_synonyms(denied)
    if (asserted | negated).issuperset(wanted):
        agrees = asserted.issuperset(wanted) != bool(_claims(claim)[1])
        return (
            agrees,
            f"The text has the question's words, and {'agrees' if agrees else 'differs'}.",
        )
    if re.search(r"\b(?:mention|contain|include|say|state|about|ask|want|request)", claim, re.I):
        return False, "Some of what the question looks for is not in the text."
    return None, "It only compares words, and the text's words do not settle the question."
