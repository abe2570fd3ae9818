"""Choosing a label for a text, and yes-or-no judgements, by the words that they share."""

import re

from ..language.lexicon import pattern, table, word_set
from ..language.text import join_naturally, sentences, stem, terms, with_synonyms, words
from ..types import Decision, Prompt
from .task import commanding, find_task

_ASKS_FOR_LABEL = commanding(table("skills", "patterns")["asks_for_label"])
_VERDICTS = r"\b(yes|true|pass)\W{0,2}(?: or |/)\W?(no|false|fail)\b"
_JUDGES = re.compile(rf"(?i){_VERDICTS}|^(?:is|does) (?:this|the following)(?: \w+){{1,6}}[?:]")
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
    text = label or f"I can't tell from its words whether that is {join_naturally(labels, 'or')}."
    return Decision(text, (), why, "" if label else "unknown: no label fits")


def labels_in(instruction: str) -> dict[str, str]:
    """The labels that an instruction lists, each with its explanation if it has one."""
    bullets = re.findall(r"(?m)^\s*[-*] *\W?([\w /-]+?)\W?(?:(?::| - | \()(.*))?$", instruction)
    if len(bullets) > 1:
        return dict(bullets)
    explained = dict(re.findall(r"(\w+)[\"'`]? \(([^()]*)\)", instruction))
    if len(explained) > 1:
        instruction = re.sub(r" \([^()]*\)", "", instruction)
    for sentence in sentences(instruction):
        opening = [found.end() for found in pattern("list_opens").finditer(sentence)]
        lists = [re.split(r",? (?:or|and) |, ?| ?[/|] ?", sentence[at:]) for at in opening]
        listed = max(reversed(lists), key=len, default=[])
        labels = [re.sub(r"^an? ", "", label.strip(" .:?\"'`()[]")) for label in listed]
        if len(labels) > 1:
            if re.match(r"(?:this|it|the)\b", labels[0], re.I):
                labels[0] = labels[0].split()[-1]
            return {one: explained.get(one, "") for one in labels if 0 < len(one.split()) <= 3}
    moods = ("positive", "negative", "neutral") if "sentiment" in instruction.lower() else ()
    return dict.fromkeys(moods, "")


def best_label(labels: dict[str, str], text: str) -> tuple[str | None, str]:
    """The label that the text's words point to, or None, and why."""
    found = {label: _evidence(label, note, text) for label, note in labels.items()}
    scores = {label: sum(evidence.values()) for label, evidence in found.items()}
    first, second = [*sorted(scores.values(), reverse=True), 0.0, 0.0][:2]
    if first >= _ENOUGH and first > second:
        label = max(scores, key=scores.__getitem__)
        cues = join_naturally(f"'{word}'" for word in list(found[label])[:3])
        return label, f"Of the labels, '{label}' is nearest to the text's words: {cues}."
    why = f"The text's words point to {'several labels alike' if first >= _ENOUGH else 'no label'}"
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
    listed = table("skills", "signs").items()
    signs = " ".join(signs for names, signs in listed if set(terms(names)).intersection(qualities))
    return list(map(stem, signs.split()))


def _evidence(label: str, note: str, text: str) -> dict[str, float]:
    if words(label)[:1] in (["not"], ["non"], ["no"]):
        return {}
    (said, denied), own, signs = _claims(text), terms(label), _signs(terms(label))
    vocabulary = with_synonyms(own + terms(note))
    evidence = {word: (t in vocabulary) or 0.8 * (t in signs) for t, word in said.items()}
    # "Not good" is negative, and "my parcel has not arrived" is still about delivery.
    pole = next((pole for pole in _OPPOSITE if _signs([stem(pole)])[0] in signs), None)
    flipped = _signs([stem(_OPPOSITE[pole])]) if pole else signs
    for term, word in denied.items():
        evidence[f"not {word}"] = 0.8 * (term in flipped and term not in own)
    return {word: weight for word, weight in evidence.items() if weight}


def judge(prompt: Prompt) -> Decision | None:
    task = find_task(prompt, _JUDGES)
    question, text = _question_and_text(task.instruction, task.text) if task else ("", "")
    if not (task and question and text):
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
    said = sentences(re.sub(_VERDICTS, "", instruction, flags=re.I))
    said = [one for one in said if not re.match("you are", one, re.I)]
    said += [one for one in sentences(material) if one.endswith("?") and asking.match(one)]
    question = next((found[0] for one in said if (found := asking.search(one))), "")
    return question, material.replace(question, "").strip()


def holds(claim: str, text: str) -> tuple[bool | None, str]:
    """Whether a text bears out a claim or a question about it, or None if that is beyond words."""
    wanted = [term for term in terms(claim) if term not in terms(_ABOUT_THE_TEXT)]
    said, denied = _claims(text)
    if not wanted:
        return None, "The question gives no words to look for."
    if len(wanted) == 1 and _signs(wanted):
        evidence = _evidence(wanted[0], "", text)
        if evidence and wanted[0] not in denied:
            return True, f"The text has '{next(iter(evidence))}', which is a sign of that."
        return False, "The text shows none of the usual signs of that, or denies it."
    asserted, negated = with_synonyms(said), with_synonyms(denied)
    if (asserted | negated).issuperset(wanted):
        agrees = asserted.issuperset(wanted) != bool(_claims(claim)[1])
        return agrees, f"The text has those words, and {'agrees' if agrees else 'differs'}."
    if re.search(r"\b(?:mention|contain|include|say|state|about|ask|want|request)", claim, re.I):
        return False, "Some of what the question looks for is not in the text."
    return None, "It only compares words, and the text's words do not settle the question."
