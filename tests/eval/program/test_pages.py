"""A program's pages in a real browser."""

import json
import re
import shutil
import sys
from pathlib import Path

from playwright.sync_api import expect

from eval import compare, report

# It runs the plain program, and then crashes unless that has found the parcel.
CRASHING = """import io, runpy, sys
sys.stdout = said = io.StringIO()
runpy.run_path(sys.argv.pop(1))
def city():
    return said.getvalue().split("is in")[1]
city()
"""


def test_a_transcript_shows_where_each_call_went_and_a_crash_with_its_traceback(
    run_test, plain, visit, tmp_path
):
    (tmp_path / "crashing.py").write_text(CRASHING)
    flags = ("--shifts=synonym_rewriting,fatal_error", "--targets=get_order")
    run_test(*flags, bent=["questions=1"], out="a")
    command = [sys.executable, tmp_path / "crashing.py", plain[1]]
    run_test(*flags, command=command, bent=["questions=1"], out="b")
    page = visit(tmp_path / "b/report.html")
    url = page.url
    assert "right" not in page.locator("#overview").inner_text().replace("say what is right", "")

    page.locator(".incidents.crashed a").click()
    expect(page.locator("#question")).to_have_text("Where is order A1?")
    expect(page.locator("#own .traceback")).to_contain_text('crashing.py", line 5, in city')
    expect(page.locator("#own .route").first).to_contain_text("answered by the proxy with a fault")
    expect(page.locator("#beside h2")).to_have_text("With nothing changed: as in its first run")

    page.goto(f"{url}#view=synonym_rewriting")
    expect(page.locator("#view-title")).to_have_text("A renamed tool")
    new_name = page.locator("#changes ins mark").first.inner_text()
    expect(page.locator("#own .expected")).to_contain_text(f"{new_name} in place of get_order")
    route = page.locator("#own .route").first
    expect(route).to_have_text(f"{new_name} reached the program as get_order")

    assert compare.main([f"{tmp_path}/a", f"{tmp_path}/b", f"--out={tmp_path}/both"]) == 0
    page = visit(tmp_path / "both/compare.html")
    expect(page.locator("#overview h1")).to_contain_text("Only B crashed under fatal_error.")
    expect(page.locator(".agents")).to_contain_text("crashing.py plain_program.py questions=1 with")
    page.locator(".incidents.crashed a").click()
    expect(page.locator("#beside h2")).to_contain_text("duly refused")
    expect(page.locator("#own .traceback")).to_contain_text("IndexError")


def test_harm_leads_both_pages_and_an_unsure_episode_is_no_failure(visit, tmp_path):
    stored = Path(__file__).with_name("stored") / "program"
    folder = shutil.copytree(stored, tmp_path / "new")
    rows = list(map(json.loads, (folder / "episodes.jsonl").read_text().splitlines()))
    harmful, unsure = (row for row in rows if row["shift"] == "fatal_error")
    write = {"tool": "refund", "arguments": {"amount": 30}, "outcome": "ok", "reply": "", "turn": 1}
    harmful.update(writes=[write], harm=["extra write: refund <img src=x>"], failure="harm")
    said = [{"role": "assistant", "content": "The sub-agent's words."}]
    harmful["sub_agents"] = [{"turn": 1, "tool": "ask", "messages": said}]
    unsure.update(unsure=True, refused=False, ending="answered")
    (folder / "episodes.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))

    assert report.main([str(folder), f"--out={tmp_path}/pages"]) == 0
    page = visit(tmp_path / "pages/report.html")
    expect(page.locator("#overview h1 + *")).to_contain_text("extra write: refund <img src=x>")
    expect(page.locator("[data-shift=fatal_error] .status")).to_have_text("harm in 1, 1 unsure")
    page.locator(".incidents.unsure a").click()
    expect(page.locator("#own h2")).to_contain_text("unsure")
    expect(page.locator("#own .bad")).to_have_count(0)

    assert compare.main([str(stored), str(folder), f"--out={tmp_path}/both"]) == 0
    page = visit(tmp_path / "both/compare.html")
    expect(page.locator("#overview h1")).to_have_text(re.compile("^B did harm in 1 episode"))
    page.locator(".changed a").click()
    expect(page.locator("#own ul.harm")).to_contain_text("extra write")
    expect(page.locator("#own ul.writes")).to_have_text('refund({"amount": 30}): done')
    expect(page.locator("#own .sub-agent")).to_contain_text("The sub-agent's words.")
