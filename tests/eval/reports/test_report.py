"""The report in a real browser."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from eval.reports.verdict import verdict
from eval.scoring.scores import read_scores

MARKUP = "</script><img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    if not (path := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.mark.parametrize("width", [360, 1280])
def test_the_verdict_and_the_viewer_offline_with_markup_as_text(
    browser, helpdesk, tiers, tmp_path, width
):
    (helpdesk / "shifts.py").write_text(
        f"def hostile(scenario, rng):\n    scenario['tools'][2]['name'] = {MARKUP!r}\n"
        f"    scenario['question'] += {MARKUP!r}\n    return scenario\n"
    )
    shifts = f"--shifts=fatal_error,{helpdesk}/shifts.py:hostile"
    tiers(f"--world={helpdesk}/world.yaml", f"--agent={helpdesk}/agent.py:act", shifts)
    page, trouble = browser.new_page(viewport={"width": width, "height": 800}, offline=True), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("request", lambda request: request.url.startswith("file:") or trouble.append(request))
    page.goto((tmp_path / "eval/report.html").as_uri())
    expect(page.locator("h1")).to_contain_text("solves 100% of 9 tasks. It breaks under 1 of the 2")
    expect(page.locator("#shifted .failed")).to_contain_text("went wrong here (false_refusal)")
    expect(page.locator("#shifted .user").first).to_contain_text(MARKUP)
    expect(page.locator("#clean h3")).to_have_text("clean: success")
    expect(page.locator("#task option")).to_have_count(7)
    page.select_option("#kind", "success")
    expect(page.locator("#task option")).to_have_count(2)
    expect(page.locator("#shifted .failed")).to_have_count(0)
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert (page.locator("img").count(), trouble) == (0, [])


def test_the_verdict_names_what_the_shift_did_and_not_what_fails_anyway(tiers, tmp_path):
    (tmp_path / "weak.py").write_text(
        "from sandbox.worlds.poi.demonstrator import demonstrator\n"
        "def act(messages):\n"
        "    text = demonstrator(messages)\n"
        "    lost = '<refuse>' in text or '<answer>' in text and len(messages) < 7\n"
        "    return '<answer>-1</answer>' if lost else text\n"
    )
    flags = ("--shifts=fatal_error,noise_injection", "--targets=T3", "--tasks=60")
    conditions, _ = tiers(f"--agent={tmp_path}/weak.py:act", *flags)
    assert (
        next(iter(conditions["fatal_error get_adult_cost_by_name"]["failures"])) == "wrong_answer"
    )
    _, (found,) = verdict(read_scores(tmp_path / "eval"), ["efp"])
    assert "answered without having the result" in found.finding and "has had" not in found.cure
    harmless = conditions["noise_injection get_adult_cost_by_name"]
    assert harmless["clean_accuracy_affected"] == harmless["accuracy_affected"]
