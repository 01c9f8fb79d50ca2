"""Makes docs/images/report.png and replay.png from runs in which the coordinator is killed."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parent.parent
IMAGES = ROOT / "docs/images"


def muster(*words: str | Path) -> None:
    subprocess.run([ROOT / "build/muster", *words], check=True, stdout=subprocess.DEVNULL)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        run = Path(scratch) / "outage"
        words = ["name=Fighters lose their dispatcher", "radio.loss=0.1", "--mode", "in-process"]
        muster("run", "fire-outage", *words, "--out", run)
        muster("report", run)
        city = Path(scratch) / "city"
        muster("run", "fire-city", "--out", city, "--record", "1")
        muster("replay", city)
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium-headless-shell")
        )
        page = browser.new_page(viewport={"width": 1200, "height": 730})

        page.goto((run / "report.html").as_uri())
        page.wait_for_selector("body[data-ready]")
        end = page.locator(".charts").first.evaluate("row => row.getBoundingClientRect().bottom")
        page.screenshot(
            path=IMAGES / "report.png", clip={"x": 0, "y": 0, "width": 1110, "height": end + 16}
        )

        page.goto((city / "replay.html").as_uri())
        page.wait_for_selector("body[data-trial]")
        page.fill("#scrubber", "88")
        page.click("h1")
        page.screenshot(path=IMAGES / "replay.png")


if __name__ == "__main__":
    main()
