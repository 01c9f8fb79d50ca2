"""docs/findings.md says what a full run of the papers' experiments gave, and would give today."""

import json
import sys
import tomllib

import pytest
from conftest import ROOT

sys.path.insert(0, str(ROOT / "scripts"))
import findings  # noqa: E402

RECORD = json.loads(findings.RECORD.read_text())
PAPERS = ROOT / "scenarios/papers"
NAMES = sorted(path.stem for path in PAPERS.glob("*.toml") if not path.stem.startswith("extra-"))


def test_the_page_has_the_numbers_of_the_full_run():
    page = findings.PAGE.read_text()
    assert sorted(RECORD) == NAMES
    assert len(findings.COMMENT.findall(page)) > 20
    assert findings.updated(page, RECORD) == page


def test_a_wrong_number_would_show():
    line = "Of 9: 0.100 and 2<!--ours rover-figure-3 rover.reward=D,G-->, 7"
    best = RECORD["rover-figure-3"]["rows"][0]["ours"]
    assert findings.updated(line, RECORD) == line.replace("0.100 and 2", f"{best:.3f} and 1")


@pytest.mark.parametrize("name", NAMES)
def test_an_experiment_still_starts_as_in_the_full_run(muster, tmp_path, name):
    advice = f"run `muster reproduce {name} --out DIR`, and then `scripts/findings.py DIR`"
    muster("reproduce", name, f"trials={findings.SAMPLE_TRIALS}", "--out", "sample")
    assert findings.fingerprint(tmp_path / "sample" / name) == RECORD[name]["fingerprint"], advice
    trials = tomllib.loads((PAPERS / f"{name}.toml").read_text()).get("trials", 0)
    assert trials == RECORD[name]["trials"], advice
