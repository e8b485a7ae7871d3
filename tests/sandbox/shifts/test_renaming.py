"""A shift that renames leaves no old name behind, and PAFT's renames do not either."""

import json
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from openagent_jax.settings import PaftSettings
from sandbox.core import schemas
from sandbox.core.conversation import Conversation, Exchange, Said
from sandbox.core.names import letters_of, words_of
from sandbox.core.router import ToolRouter
from sandbox.core.scenario import Scenario
from sandbox.core.solver import follow
from sandbox.core.task import Task
from sandbox.core.tool import own_tool
from sandbox.core.world import Setup, World
from sandbox.paft.groups import perturb
from sandbox.paft.operators import load_operators
from sandbox.paft.recipe import Recipe
from sandbox.protocols import NATIVE
from sandbox.shifts.cases import make_case
from sandbox.shifts.conditions import select

STYLES = [
    "_".join,
    "-".join,
    lambda words: "".join(map(str.title, words)),
    lambda words: words[0] + "".join(map(str.title, words[1:])),
    lambda words: "_".join(words).upper(),
]
NOUNS = st.lists(st.sampled_from(["order", "invoice", "parcel"]), min_size=1, max_size=2)
NAMES = st.builds(
    lambda style, verb, nouns: style([verb, *nouns]),
    st.sampled_from(STYLES),
    st.sampled_from(["fetch", "cancel", "list"]),
    NOUNS,
)
KEYS = st.lists(
    st.sampled_from(["order_id", "shipTo", "city", "title", "description", "x-trace"]),
    min_size=2,
    max_size=2,
    unique=True,
)


def spec_of(name, first="order_id", second="city"):
    """A tool that speaks of its names wherever libraries and people do."""
    model = "".join(map(str.title, words_of(name)))
    schema = {
        "type": "object",
        "title": f"{name}Arguments",
        "properties": {
            first: {"$ref": f"#/$defs/{model}Key", "description": f"Given to `{name}`."},
            second: {"$ref": f"#/properties/{first}", "description": f"Needs `{first}`."},
        },
        "required": [first],
        "dependentRequired": {second: [first]},
        "anyOf": [{"required": [first]}, {"required": [second]}],
        "examples": [{first: "A1"}],
        "$defs": {f"{model}Key": {"type": "string"}},
    }
    text = f"Call {name}() with `{first}`.\n\nArgs:\n    {second}: Where it goes."
    return {"name": name, "description": text, "parameters": schema}


class OneTask(World):
    name = "one task"
    tasks = (Task("1", 0, "Where is it?"),)

    def __init__(self, *specs):
        super().__init__(Setup(NATIVE))
        self.tools = tuple(own_tool(schemas.read_spec(spec), writes=False) for spec in specs)

    def clean(self, task):
        return Scenario(task.question, self.tools, NATIVE)

    def solve(self, task, scenario):
        return follow(scenario, [self.tools[0].id], None)


def shifted(shift, *specs):
    world = OneTask(*specs)
    return make_case(world, world.tasks[0], select(world, [shift]).conditions[-1]).scenario.tools


def mentions(key, spec):
    marked = rf'`{key}`|"{key}"\]|properties/{key}"|  {key}:|\{{"{key}": (\[|"A1)'
    return key in spec["parameters"]["properties"] or re.search(marked, json.dumps(spec))


@given(NAMES, st.sampled_from(["identity_erasure", "tool_split+identity_erasure"]))
def test_an_erased_name_is_nowhere(name, shift):
    other = {"name": "help", "description": f"First use {name}."}
    tools = shifted(shift, spec_of(name), other)
    assert letters_of(name) not in letters_of(json.dumps([tool.spec for tool in tools]))
    erased = next(tool for tool in tools if tool.id == name)
    assert erased.accepts({"order_id": "A1"}) and not erased.accepts({"order_id": 1})


@given(NAMES, KEYS)
def test_a_renamed_parameter_is_renamed_everywhere_and_checked_as_before(name, keys):
    spec = spec_of(name, *keys)
    (tool,) = shifted("parameter_drift", spec)
    assert all(mentions(key, spec) and not mentions(key, tool.spec) for key in keys)
    first, second = map(tool.shown, keys)
    assert tool.accepts({first: "A1", second: "B"})
    for wrong in ({first: "A1", second: 2}, {second: "B"}, {keys[0]: "A1"}):
        assert not tool.accepts(wrong)


@given(NAMES)
def test_a_synonym_is_the_same_in_every_style_and_keeps_the_style(name):
    (tool,), (snake,) = (
        shifted("synonym_rewriting", spec_of(each)) for each in (name, "_".join(words_of(name)))
    )
    assert words_of(tool.name) == words_of(snake.name)
    assert words_of(tool.name)[0] != words_of(name)[0]
    assert any(style(words_of(tool.name)) == tool.name for style in STYLES)


@given(
    st.text(min_size=1, max_size=90),
    st.sampled_from(["noise_injection", "decoy_error", "tool_split"]),
)
def test_every_new_name_is_one_that_providers_take(name, shift):
    new = [tool.name for tool in shifted(shift, {"name": name}) if tool.name != name]
    assert new and len(set(new)) == len(new)
    assert all(re.fullmatch(r"[\w-]{1,64}", each, re.ASCII) for each in new)


@pytest.mark.parametrize("shift", ["parameter_drift", "identity_erasure"])
def test_an_ordinary_word_stays(shift):
    schema = {"properties": {"city": {"type": "string", "enum": ["city"]}}}
    spec = {"name": "search", "description": "Lets you search a city.", "parameters": schema}
    (tool,) = shifted(shift, spec)
    assert tool.spec["description"] == spec["description"]
    assert tool.accepts({tool.shown("city"): "city"})


@given(NAMES, st.sampled_from(["srp", "changed_schemas"]), st.integers())
def test_pafts_renames_leave_nothing_behind(name, operator, seed):
    spec = {**spec_of(name), "strict": True, "annotations": {"title": name}}
    turns = (
        Said("user", "Where?"),
        Exchange(name, {"order_id": "A1"}, "{}"),
        Said("assistant", "Here."),
    )
    row = Conversation((spec,), turns, system=f"Start with `{name}`.")
    operators = load_operators(Recipe(PaftSettings(operators=operator), protocol=NATIVE))
    _, changed = perturb(row, operators, random.Random(seed))
    (new,) = changed.tools
    assert new["strict"] and own_tool(new, False).accepts(changed.turns[1].arguments)
    assert changed.system == f"Start with `{new['name']}`."
    assert new["parameters"]["title"] == f"{new['name']}Arguments"
    assert new["annotations"]["title"] == new["name"]
    for key in {"order_id", "city"} - {*new["parameters"]["properties"]}:
        assert not mentions(key, new)


@pytest.mark.parametrize("shift", ["value_redirection", "parameter_drift+value_redirection"])
def test_a_changed_value_is_told_under_the_name_that_is_shown(shift):
    schema = {"properties": {"version": {"type": "integer"}}}
    world = OneTask({"name": "get", "description": "Requires version 2.", "parameters": schema})
    case = make_case(world, world.tasks[0], select(world, [shift]).conditions[-1])
    key = case.scenario.tools[0].shown("version")
    router = ToolRouter(case.scenario, lambda tool, arguments: json.dumps(arguments))
    assert key in router.call("get", {key: 2})
    assert router.call("get", {key: 3}) == '{"version": 2}'
