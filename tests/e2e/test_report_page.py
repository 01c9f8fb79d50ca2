import json
from xml.etree import ElementTree

import pandas
import pytest
from pages import HOSTILE_NAMES, saved
from pandas.testing import assert_frame_equal
from playwright.sync_api import expect

pytest_plugins = ["pages"]


@pytest.fixture
def report(toy_muster, tmp_path, visit):
    def run_and_open(*words):
        toy_muster(*words, "--out", "out", "--threads", 1, "--mode", "in-process")
        assert toy_muster("report", "out").stdout == "out/report.html\n"
        return visit(tmp_path / "out/report.html")

    return run_and_open


def chart_data(page, figure):
    return pandas.read_csv(saved(page, figure.get_by_role("button", name="Save CSV")))


def chart_texts(page, figure):
    svg = ElementTree.parse(saved(page, figure.get_by_role("button", name="Save SVG")))
    return ["".join(text.itertext()) for text in svg.iterfind(".//{*}text")]


def test_a_run_shows_its_curve_its_outage_and_its_messages(report, tmp_path):
    page = report("run", "fire-outage", "trials=20")
    curve, messages = page.locator("figure").all()
    assert {"Tick", "Damage per step", "coordinator dead"} <= set(chart_texts(page, curve))
    columns = ["tick", "mean", "low", "high"]
    assert_frame_equal(
        chart_data(page, curve), pandas.read_csv(tmp_path / "out/curve.csv")[columns]
    )
    expect(curve.locator(".mark-area path")).to_have_count(1)

    rows = pandas.read_csv(tmp_path / "out/trials.csv")
    counts = chart_data(page, messages).set_index("fate")["count"]
    assert counts["delivered"] == rows.messages_delivered.sum()
    assert counts["dropped: sight"] == rows.dropped_sight.sum()
    assert float(page.locator("dd").first.inner_text()) == pytest.approx(
        rows.damage.mean(), abs=0.5
    )


def test_a_sweep_is_drawn_by_the_keys_that_are_picked(report, tmp_path):
    page = report("sweep", "toy.toml", "agents=10,30", "policy=wander,herd")
    means = page.locator(".board").first
    columns = ["agents", "policy", "n", "mean", "low", "high"]
    cells = pandas.read_csv(tmp_path / "out/cells.csv")
    assert_frame_equal(chart_data(page, means)[columns], cells[columns])
    expected = {"Size of the team (agents)", "10", "Distance (lower is better)", "herd (bound)"}
    assert expected <= set(chart_texts(page, means))
    expect(means.locator(".mark-line path")).to_have_count(2)

    means.get_by_label("policy", exact=True).select_option("herd")
    means.get_by_label("y axis", exact=True).select_option("steps")
    assert list(chart_data(page, means)["mean"]) == list(cells[cells.policy == "herd"].steps)
    means.get_by_label("x axis", exact=True).select_option("policy")
    means.get_by_label("agents", exact=True).select_option("a chart each")
    expect(means.locator("figure")).to_have_count(2)

    differences = chart_data(page, page.locator("h3:text('Paired differences') + figure"))
    summary = json.loads((tmp_path / "out/summary.json").read_text())
    assert list(differences["mean"]) == pytest.approx([d["mean"] for d in summary["differences"]])


def test_caveats_are_in_the_page_and_in_the_saved_chart(report):
    words = ["policy=approx,collaborative", "fire.max_steps=3", "trials=1"]
    page = report("sweep", "fire", *words)
    expect(page.locator(".warning")).to_contain_text("lower bound")
    texts = " ".join(chart_texts(page, page.locator("figure").first))
    assert "across settings: global, local" in texts and "unfinished" in texts and "↑" in texts
    texts = " ".join(chart_texts(page, page.locator("h3:text('Paired differences') + figure")))
    assert "Pairs of policy" in texts and "unfinished" in texts


def test_a_policy_that_sees_everything_is_a_level_for_its_rivals(report):
    page = report("sweep", "fire", "policy=constrained,claims,dispatcher", "trials=3")
    texts = chart_texts(page, page.locator("figure").first)
    assert "bound" in texts and "bypasses the radio: dispatcher" in " ".join(texts)
    expect(page.locator("details[open]").last).to_contain_text("so it is a bound and no rival")


def test_a_benchmark_shows_its_ranking_and_labels_with_numbers_make_axes(report, tmp_path):
    (tmp_path / "b.toml").write_text("""
domain = "toy"
trials = 4
benchmark.version = 2
[sweep]
policy = ["wander", "herd"]
study = [
  {label = "loss 0.1", radio.loss = 0.1}, {label = "loss 0.5", radio.loss = 0.5},
  {label = "team size 3", agents = 3}, {label = "team size 9", agents = 9},
]
""")
    page = report("sweep", "b.toml")
    ranking = set(chart_texts(page, page.locator("figure").first))
    assert {"Version 2", "1. wander", "herd (a bound: it sees everything)"} <= ranking
    means = page.locator(".board").first
    means.get_by_label("y axis", exact=True).select_option("messages_sent")
    loss, size = means.locator("figure").all()
    assert {"Loss", "0.5", "Messages sent per trial"} <= set(chart_texts(page, loss))
    cells = pandas.read_csv(tmp_path / "out/cells.csv")
    expected = cells[cells.study.str.startswith("team")].messages_sent
    assert list(chart_data(page, size)["mean"]) == list(expected)


def test_odd_keys_get_axes_that_suit_them(report):
    seeds = [str(2**53), str(2**53 + 1)]
    keys = ["params.x=0,4,16,64", "seed=" + ",".join(seeds), "params.w=[0.12341],[0.12342]"]
    page = report("sweep", "toy.toml", *keys, "trials=2")
    means = page.locator(".board").first
    expected = {"params.x": ["params.x, symlog scale", "0", "4"], "params.w": ["[0.12342]"]}
    for key, texts in {**expected, "seed": seeds}.items():
        means.get_by_label("x axis", exact=True).select_option(key)
        assert set(texts) <= set(chart_texts(page, means.locator("figure").first))
    expect(means.locator(".mark-line path")).to_have_count(0)


def test_many_values_get_a_band_in_place_of_bars(report):
    page = report("sweep", "toy.toml", "agents=" + ",".join(map(str, range(1, 42))), "trials=2")
    means = page.locator("figure").first
    expect(means.locator(".mark-area path")).to_have_count(1)
    assert len(chart_data(page, means)) == 41


def test_a_reproduction_shows_published_values_and_verdicts(toy_muster, tmp_path, visit):
    names = ["fire-table-6.11", "fire-table-6.3", "rover-figure-3"]
    toy_muster("reproduce", *names, "--quick", "--out", "out", "--threads", 1)
    toy_muster("report", "out")
    page = visit(tmp_path / "out/report.html")
    summaries = [
        json.loads((tmp_path / "out" / name / "summary.json").read_text())["reproduction"]
        for name in json.loads((tmp_path / "out/summary.json").read_text())["experiments"]
    ]
    for section, summary in zip(page.locator("section").all(), summaries, strict=True):
        verdicts = section.locator("td:first-child > .verdict").all_inner_texts()
        assert verdicts == [claim["verdict"] for claim in summary["claims"]]
        assert (section.locator("figure").count() == 0) == (summary["chart"] == "none")
        assert section.locator("details[open] tbody tr").count() == len(summary["values"])
        if summary["chart"] == "cells":
            drawn = pandas.concat(chart_data(page, one) for one in section.locator("figure").all())
            values = [
                v["published"] for v in summary["values"] if v["measure"] == summary["measure"]
            ]
            assert sorted(drawn.published.dropna()) == sorted(values)
    page.locator("table a").last.click()
    expect(page.locator("h2").last).to_be_in_viewport()


def test_names_stay_text_in_the_page_the_chart_and_the_csv(report, tmp_path):
    labels = [*HOSTILE_NAMES, "\"', datum.x"]
    levels = ", ".join(
        f"{{label = {json.dumps(label)}, seed = {n}}}" for n, label in enumerate(labels)
    )
    (tmp_path / "odd.toml").write_text(
        f'domain = "toy"\ntrials = 3\nname = {json.dumps(labels[0])}\n'
        f'[sweep]\nagents = [2, 3]\n"a.b[0]" = [{levels}]\n'
    )
    page = report("sweep", "odd.toml")
    expect(page.locator("h1")).to_have_text(labels[0])
    assert page.locator("img").count() == 0
    figure = page.locator("figure").first
    assert set(labels) <= set(chart_texts(page, figure))
    assert set(chart_data(page, figure)["a.b[0]"]) == {labels[0], "'=1+1", labels[2]}


def test_the_page_carries_vegas_licence(toy_muster, tmp_path):
    toy_muster("run", "toy.toml", "--out", "out", "--mode", "in-process")
    toy_muster("report", "out")
    html = (tmp_path / "out/report.html").read_text()
    assert "UW Interactive Data Lab" in html and "Redistribution and use" in html
