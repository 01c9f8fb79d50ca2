"""Makes docs/images/report.png and replay.png from runs in which the coordinator is killed.

It needs `./dev python`. The replay burns a district of about 300 x 400 m.
"""

import argparse
import shutil
import subprocess
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parent.parent
IMAGES = ROOT / "docs/images"
CREDIT = "Map data © OpenStreetMap contributors"


def muster(*words: str | Path) -> None:
    subprocess.run([ROOT / "build/muster", *words], check=True, stdout=subprocess.DEVNULL)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("extract", type=Path, help="an OpenStreetMap extract of the district")
    extract = parser.parse_args().extract
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        run = Path(scratch) / "outage"
        words = ["name=Fighters lose their dispatcher", "radio.loss=0.1", "--mode", "in-process"]
        muster("run", "fire-outage", *words, "--out", run)
        muster("report", run)
        city = Path(scratch) / "city"
        streets = Path(scratch) / "district.map"
        muster("map", extract, "--cell", "2.5", "--out", streets)
        words = [f"fire.map={streets}", "fire.count=14", "agents=36", "radio.range=30"]
        muster("run", "fire-city", *words, "--out", city, "--record", "1")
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
        page.set_viewport_size({"width": 1160, "height": 860})
        page.fill("#scrubber", "48")
        page.click("h1")
        page.locator("#subtitle").evaluate("(line, credit) => line.textContent = credit", CREDIT)
        page.screenshot(path=IMAGES / "replay.png")


if __name__ == "__main__":
    main()
