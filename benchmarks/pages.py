"""How long a report takes to open in headless Chromium: benchmarks.pages EVAL/report.html"""

import shutil
import sys
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright


def _seconds(browser: Browser, report: Path) -> tuple[float, float]:
    """Until the verdict is shown, and from a click until the last shift's first episode is."""
    with browser.new_page() as page:
        start = time.perf_counter()
        page.goto(report.resolve().as_uri())
        page.wait_for_selector("#overview h1")
        opened = time.perf_counter()
        page.locator("#overview > .row a").last.click()
        page.wait_for_selector("#own .turn")
        return opened - start, time.perf_counter() - opened


def main() -> None:
    report = Path(sys.argv[1])
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        verdicts, episodes = zip(*(_seconds(browser, report) for _ in range(5)), strict=True)
    print(
        f"{report.stat().st_size / 1e6:.1f} MB: the verdict after {median(verdicts):.2f} s,",
        end=" ",
    )
    print(f"and an episode {median(episodes):.2f} s after a click (medians of five)")


if __name__ == "__main__":
    main()
