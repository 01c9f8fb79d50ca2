"""Saves the charts of docs/network.md from the results of `muster sweep fire-network --out DIR`."""

import argparse
import shutil
import subprocess
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parent.parent
IMAGES = ROOT / "docs/images/network"
STUDIES = ["range", "loss", "bytes", "crashes"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path)
    results = parser.parse_args().results.resolve()
    subprocess.run([ROOT / "build/muster", "report", results], check=True)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium-headless-shell")
        )
        page = browser.new_page()
        page.goto((results / "report.html").as_uri())
        page.wait_for_selector("body[data-ready]")
        for city in ["small", "streets"]:
            page.get_by_label("city", exact=True).first.select_option(city)
            for column in ["damage", "bytes_sent"]:
                page.get_by_label("y axis", exact=True).first.select_option(column)
                for number, study in enumerate(STUDIES):
                    with page.expect_download() as download:
                        page.get_by_role("button", name="Save SVG").nth(number).click()
                    download.value.save_as(IMAGES / f"{city}-{study}-{column}.svg")


if __name__ == "__main__":
    main()
