"""Recording, verifying, and making and playing the pages, from small to large."""

import argparse
import shutil
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from harness import Timing, interleaved, muster, print_table
from playwright.sync_api import Browser, Page, sync_playwright

MIB = 1 << 20
ONE_THREAD = ["--mode", "in-process", "--threads", "1"]
FRAME_TIMES = """async (count) => {
  const stamps = [];
  while (stamps.length <= count) stamps.push(await new Promise(requestAnimationFrame));
  return stamps.slice(1).map((stamp, index) => stamp - stamps[index]);
}"""


def recorded_runs(city: str) -> dict[str, list[str]]:
    return {
        "3 rovers": ["rover", "agents=3", "trials=10"],
        "30 rovers": ["rover", "trials=10"],
        "300 rovers": ["rover", "agents=300", "rover.size=237", "trials=1"],
        "15 fighters": ["fire-outage", "trials=100"],
        "15 fighters, 10 x the trials": ["fire-outage", "trials=1000"],
        "300 fighters, 256 x 256": [
            *["fire", "policy=claims", "agents=300", "fire.count=150", city],
            *["radio.loss=0.1", "trials=1"],
        ],
    }


def sweeps() -> dict[str, list[str]]:
    def cells(seeds: int) -> list[str]:
        listed = ",".join(map(str, range(seeds)))
        return ["fire", "policy=approx,decoupled", "agents=7,10,15,20,25", f"seed={listed}"]

    return {"10 cells": cells(1), "100 cells": cells(10), "1,000 cells": cells(100)}


def run(words: Sequence[str], folder: Path, *options: str) -> Timing:
    shutil.rmtree(folder, ignore_errors=True)
    return muster("run", *words, *ONE_THREAD, "--out", folder, *options)


def recording_row(words: Sequence[str], folder: Path) -> list[object]:
    seconds = interleaved(
        {
            "plain": lambda: run(words, folder).cpu_seconds,
            "recorded": lambda: run(words, folder, "--record", "1000").cpu_seconds,
        },
        rounds=3,
    )
    peak_mib = run(words, folder, "--record", "1000").peak_mib
    size = sum(file.stat().st_size for file in (folder / "recordings").iterdir())
    verify = muster("replay", folder, "--verify")
    plain, recorded = seconds["plain"], seconds["recorded"]
    return [
        plain,
        recorded,
        recorded / plain,
        peak_mib,
        size / MIB,
        verify.cpu_seconds,
        verify.peak_mib,
    ]


def page_row(browser: Browser, command: str, folder: Path) -> tuple[list[object], Page]:
    making = muster(command, folder)
    path = folder / f"{command}.html"
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    start = time.perf_counter()
    page.goto(path.as_uri())
    page.wait_for_selector("body[data-ready], body[data-trial]")
    opening = time.perf_counter() - start
    return [making.cpu_seconds, making.peak_mib, path.stat().st_size / MIB, opening], page


def replay_row(browser: Browser, folder: Path) -> list[object]:
    row, page = page_row(browser, "replay", folder)
    page.select_option("#speed", "5")
    page.click("#play")
    times = page.evaluate(FRAME_TIMES, 120)
    page.close()
    return [*row, 1000 * len(times) / sum(times), float(max(times))]


def report_row(browser: Browser, words: Sequence[str], folder: Path) -> list[object]:
    muster("sweep", *words, "trials=20", "--out", folder)
    row, page = page_row(browser, "report", folder)
    page.close()
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--map", type=Path, help="a 256 x 256 map, in place of the grid of streets")
    city = parser.parse_args().map
    runs = recorded_runs(f"fire.map={city}" if city else "fire.size=256")
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        folders = {name: Path(scratch) / name for name in [*runs, *sweeps()]}
        print_table(
            "Recording every trial, and verifying it (CPU seconds)",
            ["Run", "Plain", "Recorded", "Ratio", "Peak MiB", "Files, MiB", "Verify", "Peak MiB"],
            [[name, *recording_row(words, folders[name])] for name, words in runs.items()],
        )
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium-headless-shell")
        )
        page_columns = ["CPU seconds", "Peak MiB", "Page, MiB", "Opens in, s"]
        print_table(
            "The replay page, in headless Chromium without a GPU (at most 60 frames a second)",
            ["Run", *page_columns, "Frames a second", "Slowest frame, ms"],
            [[name, *replay_row(browser, folders[name])] for name in runs],
        )
        print_table(
            "The report page",
            ["Sweep", *page_columns],
            [
                [name, *report_row(browser, words, folders[name])]
                for name, words in sweeps().items()
            ],
        )


if __name__ == "__main__":
    main()
