"""The pages in a real browser."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

import openagent_jax as oa
from eval import compare, report
from eval.reports import study_table
from sandbox import data

MARKUP = "</script><img src=x onerror=alert(1)>"
AGENTS = "--agent=tests/eval/scripted_agents.py"
FIRST_RELEASE = Path(__file__).parents[1] / "first_release"


def test_from_the_verdict_to_an_episode_and_back_by_keyboard(visit, tiers, tmp_path):
    tiers(f"{AGENTS}:replays_blindly", "--shifts=parameter_drift,error_return", "--tasks=12")
    page = visit(tmp_path / "eval/report.html")
    expect(page.locator("#overview h1")).to_contain_text("It breaks under 2 of the 2 changes")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#view-title")).to_be_focused()
    expect(page.locator("#own .failed")).to_contain_text("went wrong here")
    expect(page.locator("#beside h2")).to_have_text("With nothing changed: right")
    expect(page.locator("#changes ins").first).to_contain_text('"required"')
    first = page.url
    place = page.locator("#place").inner_text()
    page.locator("#next").press("Enter")
    expect(page.locator("#place")).not_to_have_text(place)
    page.go_back()
    expect(page.locator("#place")).to_have_text(place)
    page.go_back()
    expect(page.get_by_text("See this episode").first).to_be_focused()

    page.goto(first)
    page.reload()
    page.select_option("#view", label="A tool is down, and another works")
    expect(page.locator("#own .fault")).to_contain_text("which the change put in")
    expect(page.locator("#changes ins").last).to_contain_text("error")


def test_in_a_users_world_markup_is_text_and_a_row_opens_its_own_episodes(
    visit, helpdesk, tiers, tmp_path
):
    (helpdesk / "shifts.py").write_text(
        f"def hostile(scenario, rng):\n    scenario['tools'][2]['name'] = {MARKUP!r}\n"
        f"    scenario['question'] += {MARKUP!r}\n"
        f"    scenario['replies']['find_customer'] = lambda text: text + ' ' + {MARKUP!r} * 50\n"
        "    return scenario\n"
    )
    shifts = f"--shifts=compound,{helpdesk}/shifts.py:hostile"
    _, episodes = tiers(
        f"--world={helpdesk}/world.yaml", f"--agent={helpdesk}/agent.py:act", shifts
    )
    page = visit(tmp_path / "eval/report.html")
    for shift in ("compound", "hostile"):
        page.locator(f"#false-refusals a[href*={shift}]").click()
        refused = [e for e in episodes if (e["shift"], e["failure"]) == (shift, "false_refusal")]
        asked = [each["messages"][1]["content"][:20] for each in refused]
        expect(page.locator("#episode option")).to_contain_text(asked)
        expect(page.locator("#own .failed")).to_contain_text("refused a task that could be done")
        page.go_back()
    long = next(e for e in refused if any(len(m["content"] or "") > 900 for m in e["messages"]))
    page.goto(f"{page.url.partition('#')[0]}#view=hostile&kind=false_refusal&task={long['task']}")
    expect(page.locator("#own .user").first).to_contain_text(MARKUP)
    expect(page.locator("#own .tool .rest pre").first).to_be_hidden()
    checked = next(each for each in episodes if each["expected"] is None)
    page.goto(f"{page.url.partition('#')[0]}#view=clean&task={checked['task']}")
    expect(page.locator("#own .expected")).to_contain_text("the check only_closed passes")


def test_in_a_log_the_logged_call_is_what_was_expected(visit, helpdesk, tiers, tmp_path):
    log = tmp_path / "log.jsonl"
    assert data.main([f"--world={helpdesk}/world.yaml", "--alpha=0", f"--out={log}"]) == 0
    agent = f"--agent={helpdesk}/agent.py:act"
    tiers(f"--world={log}", agent, "--split=all", "--tasks=12", "--shifts=synonym_rewriting")
    page = visit(tmp_path / "eval/report.html")
    expect(page.locator("#overview h1")).to_contain_text("agrees with the log")
    page.get_by_text("See this episode").click()
    new_name = page.locator("#changes ins mark").inner_text()
    expect(page.locator("#own .expected")).to_contain_text(f"The log's next call: {new_name}(")
    expect(page.locator("#changes ins mark")).to_have_count(1)


def test_lost_episodes_are_no_data_and_that_is_not_0(visit, tiers, tmp_path):
    (tmp_path / "agent.py").write_text(
        "from sandbox.worlds.poi.demonstrator import demonstrator\n"
        "def act(messages):\n"
        f"    assert '\"args\"' not in messages[0]['content'], {MARKUP!r}\n"
        "    return demonstrator(messages).replace('refuse>', 'answer>42 ')\n"
    )
    flags = ("--shifts=schema_change,missing_condition", "--tasks=5")
    tiers(f"--agent={tmp_path}/agent.py:act", *flags, status=1)
    page = visit(tmp_path / "eval/report.html")
    lost = page.locator("[data-shift=schema_change]")
    expect(lost).to_contain_text("no data all 5 lost", use_inner_text=True)
    assert (lost.locator(".empty").count(), lost.locator(".fill").count()) == (1, 0)
    assert page.locator("[data-shift=missing_condition] .fill").bounding_box()["width"] > 0
    lost.locator("a").click()
    expect(page.locator("#own h2")).to_have_text("With the change: it crashed")
    traceback = page.locator("#own .traceback")
    expect(traceback).to_contain_text('agent.py", line 3, in act')
    expect(traceback).to_contain_text(MARKUP)
    expect(traceback).not_to_contain_text("function.py")


def test_a_comparison_opens_with_the_winner_and_has_the_reports_figures(visit, tiers, tmp_path):
    flags = ("--shifts=tool_redirection,fatal_error", "--tasks=20")
    tiers(f"{AGENTS}:refuses_at_errors", *flags, out="a")
    tiers(f"{AGENTS}:demonstrator", *flags, out="b")
    assert compare.main([f"{tmp_path}/a", f"{tmp_path}/b", f"--out={tmp_path}/both"]) == 0
    figure = "[data-shift=tool_redirection] .figure"
    alone = [
        visit(tmp_path / each / "report.html").locator(figure).first.inner_text() for each in "ab"
    ]
    page = visit(tmp_path / "both/compare.html")
    expect(page.locator("#overview h1")).to_have_text("B is better overall.")
    expect(page.locator(".direction")).to_have_text(["a tie", "\u25b2 B is better", "a tie"])
    expect(page.locator(figure)).to_have_text(alone)
    page.get_by_text("handled only by B").press("Enter")
    names = [f"{AGENTS[8:]}:{each}" for each in ("refuses_at_errors", "demonstrator")]
    headings = [f"A, {names[0]} ({tmp_path}/a): wrong", f"B, {names[1]} ({tmp_path}/b): right"]
    expect(page.locator("#viewer .pair h2")).to_have_text(headings)


@pytest.mark.parametrize("name", ["poi", "desk"])
def test_a_folder_of_the_first_release_opens_in_the_new_pages(visit, tmp_path, name):
    stored = FIRST_RELEASE / name
    assert report.main([str(stored), f"--out={tmp_path}/pages"]) == 0
    assert compare.main([str(stored), str(stored), f"--out={tmp_path}/both"]) == 0
    expect(visit(tmp_path / "both/compare.html").locator("#overview h1")).to_contain_text(
        "A and B tie on every episode"
    )
    page = visit(tmp_path / "pages/report.html")
    page.get_by_role("link", name="Nothing changed").first.click()
    first = json.loads((stored / "episodes.jsonl").read_text().partition("\n")[0])
    page.goto(f"{page.url}&kind={'right' if first['correct'] else first['failure']}")
    question = next(m["content"] for m in first["messages"] if m["role"] == "user")
    expect(page.locator("#own .user").first).to_contain_text(question)


def test_each_chart_of_a_study_has_a_legend_and_its_own_lines(visit, tmp_path):
    scores = [oa.load(FIRST_RELEASE / "poi")]
    rows = ("sft", "paft", MARKUP)
    lines = [study_table.Line(row, step, scores) for row in rows for step in (50, 100)]
    (tmp_path / "study.html").write_text("".join(study_table.as_page("nano", lines)))
    chart = visit(tmp_path / "study.html").locator("figure").first
    expect(chart.locator(".legend li")).to_have_text(list(rows))
    strokes = chart.locator("g").evaluate_all("all => all.map(g => getComputedStyle(g).stroke)")
    assert len(set(strokes)) == 3


def test_a_link_to_what_is_not_there_says_so_and_shows_no_other_episode(visit, tmp_path):
    assert report.main([str(FIRST_RELEASE / "poi"), f"--out={tmp_path}/pages"]) == 0
    page = visit(tmp_path / "pages/report.html")
    url = page.url
    first = json.loads((FIRST_RELEASE / "poi/episodes.jsonl").read_text().partition("\n")[0])
    for link in (
        "view=gone",
        "view=clean&task=gone",
        "view=clean&kind=harm",
        "view=clean&target=x",
    ):
        page.goto(f"{url}#view=clean&kind=lost&task={first['task']}")
        expect(page.locator("#question")).to_have_text(first["messages"][1]["content"])
        expect(page.locator("#missing")).to_be_hidden()
        page.goto(f"{url}#{link}")
        expect(page.locator("#missing")).to_contain_text("no such episode", use_inner_text=True)
        expect(page.locator("#own")).to_be_hidden()


def test_a_page_cuts_text_between_characters_and_marks_the_cut(visit, tmp_path):
    assert report.main([str(FIRST_RELEASE / "poi"), f"--out={tmp_path}/pages"]) == 0
    page = visit(tmp_path / "pages/report.html")
    family = "\U0001f468\u200d\U0001f469\u200d\U0001f467"
    for character in (family, "\U0001f600", "e\u0301", r"\ud83d\ude00"):
        script = "text => [...Array(30).keys()].map(length => shortened(text, length))"
        for cut in page.evaluate(script, character * 30):
            assert cut.replace(character, "") == "..."
