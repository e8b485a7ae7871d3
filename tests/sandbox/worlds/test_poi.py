import re
from collections import Counter

import pytest

from sandbox.core.tool import Job
from sandbox.worlds.poi.places import KEYS, SPLITS, owner
from sandbox.worlds.poi.questions import QUESTIONS
from sandbox.worlds.poi.solver import solve
from sandbox.worlds.poi.tasks import clean_scenario, make_split
from sandbox.worlds.poi.tools import endpoints, perform


def calls(split, tasks):
    return Counter(len(solve(clean_scenario(task), split.atlas).plan) for task in tasks)


def test_the_test_split_has_the_papers_mix():
    split = make_split("test", 0)
    assert calls(split, split.tasks) == {1: 180, 2: 250, 3: 150, 4: 150, 5: 100, 6: 50}
    kinds = Counter(task.goal.kind.replace("total", "price") for task in split.tasks)
    assert kinds == {"price": 300, "distance": 250, "attribute": 330}


@pytest.mark.parametrize(("name", "count"), [("train", 6050), ("dev", 880), ("test", 88)])
def test_other_splits_and_samples_have_the_same_mix(name, count):
    split, test = make_split(name, 0), make_split("test", 0)
    found = calls(split, split.tasks[:count])
    assert found.total() == count
    for length, expected in calls(test, test.tasks).items():
        assert abs(found[length] - expected * count / 880) <= 2


def test_splits_share_no_key_whatever_their_seeds():
    for seed, name in enumerate(SPLITS):
        split = make_split(name, seed)
        for fact in (fact for task in split.tasks for fact in task.goal.facts):
            place = split.atlas.find(fact.key, fact.value)
            assert {owner(getattr(place, key)) for key in KEYS} == {name}
            keys = f"{place.name} {place.tel} {place.location}"
            assert re.fullmatch(r"[a-z]{8} \d{8} 116\.\d{6},(39|40)\.\d{6}", keys)


def test_each_kind_of_question_has_a_dozen_templates():
    assert min(len(set(templates)) for templates in QUESTIONS.values()) >= 12


def test_a_degree_of_latitude_is_111_kilometres():
    arguments = {**endpoints("116.0,39.0", "116.0,40.0"), "mode": 2}
    assert perform(Job("location", "distance", mode=2), arguments, None) == 111194.9


def test_price_answers_come_from_the_list_prices():
    split = make_split("test", 0)
    for task in (task for task in split.tasks if task.goal.kind in ("price", "total")):
        goal = task.goal
        listed = sum(getattr(split.atlas.find(f.key, f.value), goal.asks) for f in goal.facts)
        factor = 1 if goal.list_price else {"adult": 0.5, "child": 0.2}[goal.asks]
        assert solve(clean_scenario(task), split.atlas).answer == pytest.approx(listed * factor)
