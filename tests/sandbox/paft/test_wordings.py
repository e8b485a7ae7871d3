"""The natural wordings read as real, and give no class away."""

import json
import random
import re
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sandbox import augment
from sandbox.core.names import words_of
from sandbox.core.tool import own_tool
from sandbox.paft.natural import english
from sandbox.paft.natural.lexicon import ANOMALIES, TrainingLexicon
from sandbox.protocols import free_text
from sandbox.shifts import wordings
from sandbox.worlds.poi.questions import SYNONYMS
from sandbox.worlds.poi.world import KNOWLEDGE
from train.nano.garbled.lexicon import LEXICON as GARBLED

WORDS = TrainingLexicon("train", synonyms=english.thesaurus(SYNONYMS))
JSON_SCHEMA = "properties required string integer array"
CLASSES = {name: kind for kind, name in ANOMALIES.items()}


def errors(anomaly, words=WORDS, count=1000):
    rng = random.Random(0)
    drawn = (words.error(CLASSES[anomaly], rng, key="mode", old=1, new=5) for _ in range(count))
    return [template.format(tool="NAME", other="NAME") for template in drawn]


def words_in(text):
    return re.findall(r"[a-z]+", text.lower())


def test_no_word_gives_a_class_of_error_away():
    """A word that is common in one class is found in another too."""
    counts = {c: Counter(w for text in errors(c) for w in set(words_in(text))) for c in CLASSES}
    del counts["changed_value"]["mode"]  # it has to name the parameter
    for anomaly, own in counts.items():
        others = [each for name, each in counts.items() if name != anomaly]
        for word, count in own.items():
            assert count < 200 or any(each[word] > count / 10 for each in others), (anomaly, word)
    assert all(counts[anomaly]["retry"] for anomaly in CLASSES)


def test_errors_come_as_http_bodies_exceptions_mcp_results_and_prose():
    texts = errors("fatal")
    for form in (r'\{"status": \d{3}', r"[\w.]+Error: ", r'\{"isError": true', r"The [^:{]+$"):
        assert any(re.match(form, text) for text in texts), form
    assert all(json.loads(text) for text in texts if text.startswith("{"))


def edits(first, second):
    row = list(range(len(second) + 1))
    for at, word in enumerate(first, 1):
        before, row = row, [at]
        for to, other in enumerate(second, 1):
            row.append(min(row[-1] + 1, before[to] + 1, before[to - 1] + (word != other)))
    return row[-1]


def sentences(texts):
    parts = (part for text in texts for part in re.split(r'[.?] |"|Error: ', text))
    return {tuple(words) for part in parts if len(words := words_in(part)) > 1}


@pytest.mark.parametrize("words", [WORDS, GARBLED], ids=["natural", "garbled"])
def test_held_out_errors_differ_from_trainings_by_more_than_a_word(words):
    templates = (text for kind in wordings.ERRORS for text in (*kind.test, *kind.dev))
    held_out = sentences(
        t.format(tool="NAME", other="NAME", key="mode", old=1, new=5) for t in templates
    )
    for trained in sentences(text for anomaly in CLASSES for text in errors(anomaly, words, 300)):
        near = (each for each in held_out if abs(len(each) - len(trained)) < 2)
        assert all(edits(trained, each) > 1 for each in near), trained


def test_a_refusal_names_the_tool_and_the_job_in_many_wordings_that_the_grader_knows():
    rng, openings = random.Random(0), Counter()
    for tool in KNOWLEDGE.tools * 50:
        text = WORDS.refusal(tool.named("getIt"), rng)
        assert "getIt" in text and tool.description[4:20] in text
        assert free_text.is_clear_refusal(text), text
        openings[tuple(text.split()[:4])] += 1
    assert max(openings.values()) < 0.1 * openings.total()


@given(st.text(min_size=1, max_size=80), st.text(max_size=80), st.randoms(use_true_random=True))
def test_any_tool_gets_another_name_and_description(name, description, rng):
    tool = own_tool(
        {"name": name, "description": description, "parameters": {"properties": {}}}, False
    )
    new = WORDS.tool_name(tool, "synonym", {"get_it"}, rng)
    assert 0 < len(new) <= 64 and new not in (name, "get_it")
    assert WORDS.parameter_name(name, (), rng) != name
    assert WORDS.twin_description(tool, rng) != description
    assert name in WORDS.refusal(tool, rng)


def test_an_airlines_tools_get_no_made_up_word_and_none_of_the_sandbox(published, tmp_path):
    source, out = published / "tau_airline.jsonl", tmp_path / "out"
    assert augment.main([str(source), "--alpha=1", "--reads=get_*,search_*", f"--out={out}"]) == 0
    rows = list(map(json.loads, out.read_text().splitlines()))
    added = set(words_of(str([row["tools"] for row in rows])))
    added -= set(words_of(source.read_text()))
    own_files = [path.read_text() for path in Path(english.__file__).parent.glob("*.py")]
    own_files += [str(each.train) for each in vars(wordings).values() if hasattr(each, "dev")]
    written = set(words_of(" ".join(own_files))) | {*JSON_SCHEMA.split()}
    assert len(added) > 30
    assert {word for word in added if word.isalpha()} <= written
    assert not added & set(" ".join(SYNONYMS).split())
