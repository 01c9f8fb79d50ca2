"""What every policy of every domain must pass. New ones join by being in the registry, or in a
plugin that $MUSTER_PLUGINS names."""

import json
import os
import subprocess

import pytest
from conftest import BUILD, ROOT, Program

PLUGINS = f"{BUILD}/tests/libbeacon.so:{os.environ.get('MUSTER_PLUGINS', '')}"
REGISTRY = json.loads(
    subprocess.check_output(
        [BUILD / "tests/toy_muster", "--registry"], env=os.environ | {"MUSTER_PLUGINS": PLUGINS}
    )
)
# A domain that plays the user's own world has no scenario without one.
DOMAINS = {name: domain for name, domain in REGISTRY.items() if not domain["external"]}
SMALL = {name: (f"small-{name}.toml", *own["small"], "trials=5") for name, own in DOMAINS.items()}
POLICIES = [
    pytest.param(name, policy["word"], policy["coordinator"], id=policy["word"].split("=")[1])
    for name, domain in DOMAINS.items()
    for policy in domain["policies"]
]


@pytest.fixture(autouse=True)
def domains(tmp_path, monkeypatch):
    monkeypatch.setenv("MUSTER_PLUGINS", PLUGINS)
    for name in DOMAINS:
        (tmp_path / SMALL[name][0]).write_text(f'domain = "{name}"')


def outcome(program, *words, **options):
    summary = program.json("run", *words, **options)
    return {name: summary[name] for name in ("digest", "mean", "ci95", "messages", "agent_steps")}


@pytest.mark.parametrize(("domain", "policy", "central"), POLICIES)
def test_a_result_depends_on_scenario_and_seed_alone(toy_muster, domain, policy, central):
    words = (*SMALL[domain], policy)
    in_process = (*words, "--mode", "in-process")
    expected = outcome(toy_muster, *in_process, "--lanes", 1, "--threads", 1)
    assert outcome(toy_muster, *in_process, "--lanes", 2, "--threads", 3) == expected
    assert outcome(toy_muster, *words) == expected
    assert outcome(toy_muster, *words, "--lanes", 3) == expected
    older_libm = os.environ | {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-FMA,-AVX2"}
    assert outcome(toy_muster, *in_process, env=older_libm)["digest"] == expected["digest"]
    assert outcome(toy_muster, *in_process, "seed=2")["digest"] != expected["digest"]


@pytest.mark.parametrize(("domain", "policy", "central"), POLICIES)
def test_planned_faults_are_the_same_in_both_modes(toy_muster, domain, policy, central):
    faults = "{kill=1, at=1, back=4}, {kill=2, at=6}, {cut=[[0, 3]], at=2, back=9}"
    if central:
        faults += ', {kill="coordinator", at=2, back=5}'
    words = (*SMALL[domain], policy, "radio.loss=0.2", "radio.delay=1")
    faulty = (*words, f"faults=[{faults}]")
    expected = outcome(toy_muster, *faulty, "--mode", "in-process")
    assert outcome(toy_muster, *faulty, "--lanes", 3) == expected
    assert outcome(toy_muster, *words, "--mode", "in-process")["digest"] != expected["digest"]


@pytest.mark.parametrize(("domain", "policy", "central"), POLICIES)
def test_crashes_and_rounds_are_the_same_in_both_modes(toy_muster, domain, policy, central):
    faults = '{crash="agents", rate=0.1, down=2}'
    if central:
        faults += ', {crash="coordinator", rate=0.3, down=2}'
    words = (*SMALL[domain], policy, "radio.rounds=2", "radio.capacity=300", f"faults=[{faults}]")
    expected = outcome(toy_muster, *words, "--mode", "in-process", "--lanes", 1)
    assert outcome(toy_muster, *words) == expected


@pytest.mark.skipif(BUILD.name == "build", reason="`./dev sanitize` builds with a second compiler")
@pytest.mark.parametrize(("domain", "policy", "central"), POLICIES)
def test_clang_and_gcc_agree(toy_muster, tmp_path, domain, policy, central):
    words = (*SMALL[domain], policy, "radio.loss=0.2", "--mode", "in-process")
    gcc = Program(ROOT / "build/tests/toy_muster", tmp_path)
    own_plugins = os.environ | {"MUSTER_PLUGINS": PLUGINS.replace(str(BUILD), f"{ROOT}/build")}
    assert outcome(toy_muster, *words) == outcome(gcc, *words, env=own_plugins)


@pytest.mark.parametrize("domain", DOMAINS)
def test_a_stored_run_verifies_and_repeats(toy_muster, domain):
    first = outcome(toy_muster, *SMALL[domain], "radio.loss=0.2", "--out", "r", "--record", 2)
    assert "Verified 2 of 2" in toy_muster("replay", "r", "--verify").stdout
    assert outcome(toy_muster, "r/scenario.toml", "--mode", "in-process") == first


def test_the_suite_covers_domains_in_and_outside_the_tree():
    assert {policy.values[0] for policy in POLICIES} >= {"rover", "fire", "toy", "beacon"}


def test_a_mixed_team_is_the_same_in_both_modes(toy_muster):
    words = ("toy.toml", "policy=herd")
    mixed = (*words, 'team=[{agents=2, policy="wander"}]')
    expected = outcome(toy_muster, *mixed, "--mode", "in-process")
    assert outcome(toy_muster, *mixed) == expected
    assert outcome(toy_muster, *words)["digest"] != expected["digest"]


def test_saved_minds_are_the_same_in_both_modes(toy_muster, tmp_path):
    for mode in ("processes", "in-process"):
        toy_muster("run", "toy.toml", "--mode", mode, "--save", mode, "faults=[{kill=2, at=3}]")
    assert (tmp_path / "processes").read_bytes() == (tmp_path / "in-process").read_bytes()
    loaded = ("toy.toml", "load=processes", "agents=7")
    expected = outcome(toy_muster, *loaded, "--mode", "in-process")
    assert outcome(toy_muster, *loaded) == expected
    assert outcome(toy_muster, "toy.toml", "agents=7")["digest"] != expected["digest"]


def test_a_tick_may_span_several_frames(toy_muster):
    words = ("toy.toml", "agents=2", "toy.ticks=2", "toy.ragged=false", "toy.padding=65000")
    words += ("trials=1100",)  # 68 MiB of messages each way.
    expected = outcome(toy_muster, *words, "--mode", "in-process")
    assert outcome(toy_muster, *words, "--lanes", 1100) == expected
