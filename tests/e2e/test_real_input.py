"""Words, files and surroundings as people really have them."""

import os
import subprocess

import pytest

QUICK = ("trials=2", "--mode", "in-process")
TOWN = "type octile\nheight 3\nwidth 5\nmap\n.....\n.@@@.\n.....\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("fire", "faults=[{kill=coordinator, at=5}]"), "needs double quotes"),
        (("fire", "agents=7,15"), "comma lists are for `muster sweep`"),
        (("fire", "--trials", 5), "keys take no dashes"),
        (("policy=claims",), "name a scenario before policy=claims"),
        ((".",), "is a folder"),
        (("fire", "--hosts", ""), "--hosts: its value is empty"),
    ],
)
def test_a_slip_on_the_command_line_is_explained(muster, words, message):
    assert message in muster("run", *words, code=2).stderr


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('domain = "fire"'.encode("utf-16"), "Save the file as UTF-8"),
        ("domain = “fire”".encode(), "straight quotes"),
        (b'domain = "fire"\n[fire]\ntrials = 5', "trials, above the first [table]"),
    ],
)
def test_a_slip_in_a_file_is_explained(muster, tmp_path, content, message):
    (tmp_path / "my.toml").write_bytes(content)
    assert message in muster("run", "my.toml", code=2).stderr


def test_help_is_a_word_too(muster):
    assert "Subcommands" in muster("help").stdout
    assert "--shard" in muster("help", "sweep").stdout


def test_a_number_may_start_with_its_point(muster):
    shown = muster("show", "fire", "radio.loss=.25", "params.gain=-.5", "name=007").stdout
    assert {"radio.loss = 0.25", "params.gain = -0.5", 'name = "007"'} <= set(shown.splitlines())


@pytest.mark.parametrize("command", ["run", "sweep"])
def test_a_tilde_is_the_home_folder(muster, tmp_path, command):
    (tmp_path / "home").mkdir()
    (tmp_path / "home/town.map").write_text(TOWN)
    words = (command, "fire", "fire.count=2", *QUICK)
    home = os.environ | {"HOME": str(tmp_path / "home")}
    found = muster.json(*words, "fire.map=~/town.map", "--out", "out", env=home)
    assert found["digest"] == muster.json(*words, "fire.map=home/town.map")["digest"]


def test_a_policy_and_its_files_may_be_in_the_home_folder(muster, tmp_path):
    (tmp_path / "mine.py").write_text("import muster\nclass Mine(muster.Policy): ...\n")
    words = ("show", "fire", "policy=~/mine.py:Mine", "code.data=~/mine.py")
    shown = muster(*words, env=os.environ | {"HOME": str(tmp_path)}).stdout
    assert {f'code.{key} = "{tmp_path}/mine.py"' for key in ("mine", "data")} <= set(
        shown.splitlines()
    )


COORDINATOR_FAILS = 'faults=[{kill="coordinator", at=2}]'
AGENT_DIES = "faults=[{kill=0, at=1, back=2}]"
ONE_CLAIMS = 'team=[{agents=1, policy="claims"}]'
WALLS = ("radio.model=fading", "radio.fading.wall=1")


@pytest.mark.parametrize(
    ("words", "warning"),
    [
        (("run", "fire", "radio.range=4"), "radio.range has no effect here; it needs radio.model="),
        (("sweep", "fire", "radio.range=4,14"), "radio.range has no effect"),
        (("run", "fire", "policy=claims", "fire.c1=3"), "needs policy=decoupled or policy=col"),
        (("run", "fire", "policy=claims", "radio.range=4"), None),
        (("run", "fire", "fire.c1=3"), "only the fallback reads it"),
        (("run", "fire", "fire.c1=3", COORDINATOR_FAILS), None),
        (("run", "fire", "policy=dispatcher", "radio.loss=1"), "which these orders bypass"),
        (("run", "fire", "policy=dispatcher", "radio.loss=1", COORDINATOR_FAILS), None),
        (("run", "fire", "policy=claims", "fire.fallback=constrained"), "needs a central policy"),
        (("run", "rover", "rover.steps=5", "radio.model=line-of-sight"), "runs as radius"),
        (("run", "rover", "rover.steps=5", "policy=reactive", "radio.loss=1"), "uses the radio"),
        (("run", "fire", "policy=claims", "radio.burst=5"), "needs radio.loss between"),
        (("run", "fire", "policy=claims", "radio.model=none", "radio.delay=1"), "other than none"),
        (("run", "fire", "deadline_ms=5"), "needs on_fault=continue"),
        (("run", "fire", "params.rate=5"), "needs a policy of your own"),
        (("run", "fire", "faults=[{cut=[[0]], at=1}]"), "the cut in faults has no effect"),
        (("sweep", "fire", "policy=claims,decoupled", "fire.c1=3", "radio.range=4"), None),
        (("run", "rover", "rover.steps=5", "radio.delay=1"), "radio.delay has no effect on evolve"),
        (("run", "rover", "rover.steps=5", "radio.max_bytes=9"), "which send no messages"),
        (("run", "rover", "rover.steps=5", "policy=gradient", "radio.rounds=2"), "once a tick"),
        (("run", "fire", "policy=constrained", "radio.rounds=2"), "once a tick"),
        (("run", "fire", "policy=claims", "radio.rounds=2"), None),
        (("run", "fire", "policy=dispatcher", "fire.vision.range=3"), "sees everything"),
        (("run", "fire", "policy=dispatcher", "fire.vision.range=3", COORDINATOR_FAILS), None),
        (
            ("run", "fire", "policy=dispatcher", "fire.vision.range=3", AGENT_DIES),
            "sees everything",
        ),
        (("run", "fire", "policy=dispatcher", "fire.vision.range=3", ONE_CLAIMS), None),
        (("run", "rover", "rover.steps=5", *WALLS), "needs a world with walls"),
        (("run", "fire", "policy=claims", *WALLS), None),
    ],
)
def test_a_key_that_nothing_reads_gets_one_warning(muster, words, warning):
    log = muster(*words, *QUICK).stderr
    assert log.count("warning") == (warning is not None) and (warning or "") in log


@pytest.mark.parametrize(
    ("words", "idle"),
    [
        ("run fire policy=claims --threads 2", "--threads"),
        ("run fire --remote-program muster", "--remote-program"),
        ("run fire --advertise 127.0.0.1", "--advertise"),
        ("run fire --ssh-config config", "--ssh-config"),
        ("run fire rejoin_s=5 --mode in-process", "rejoin_s"),
        ("run fire on_fault=continue --mode in-process", "on_fault"),
        ("solve fire fire.count=2 --states 3", "--states"),
        ("solve fire fire.count=2 policy=claims", "policy"),
        ("solve fire fire.count=2 radio.loss=0.5", "radio.loss"),
    ],
)
def test_an_option_that_cannot_act_is_named(muster, words, idle):
    command, scenario, *rest = words.split()
    log = muster(command, scenario, "agents=2", "trials=2", *rest).stderr
    assert log.count("warning") == 1 and f"warning: {idle} has no effect" in log


def test_filled_in_defaults_get_no_warning(muster, tmp_path):
    muster("run", "fire", *QUICK, "--out", "out")
    (tmp_path / "copy.toml").write_text((tmp_path / "out/scenario.toml").read_text())
    assert "warning" not in muster("run", "copy.toml", *QUICK).stderr


def test_a_stored_scenario_is_as_silent_as_its_first_run(muster):
    first = muster("run", "fire-thesis", *QUICK, "--out", "o")
    assert "warning" not in first.stderr + muster("run", "o/scenario.toml", *QUICK).stderr
    assert "radio.loss has no" in muster("run", "o/scenario.toml", "radio.loss=1", *QUICK).stderr


def test_a_team_whose_messages_are_all_too_long_is_pointed_out(muster):
    words = ("rover", "policy=gradient", "rover.steps=20", *QUICK)
    assert "No message was delivered: " in muster("run", *words, "radio.max_bytes=4").stdout
    swept = muster("sweep", *words, "radio.max_bytes=4,999").stdout
    assert "No message was delivered (radio.max_bytes=4): " in swept


@pytest.mark.parametrize("command", ["run", "sweep"])
def test_a_missing_temporary_folder_is_named(muster, command):
    lost = os.environ | {"TMPDIR": "/no/such/folder"}
    assert "TMPDIR" in muster(command, "fire", "trials=1", env=lost, code=2).stderr


def test_closed_streams_leave_the_results_whole(muster, tmp_path):
    words = ("run", "fire", "agents=2", "trials=2", "faults=[{kill=0, at=1, back=2}]", "--out")
    muster(*words, "open")
    closing = ["sh", "-c", 'exec "$@" <&- >&- 2>&-', "sh"]
    subprocess.run([*closing, *muster.command(*words, "closed")], cwd=tmp_path, check=True)
    for name in ("trials.csv", "curve.csv"):
        assert (tmp_path / "closed" / name).read_text() == (tmp_path / "open" / name).read_text()


def test_a_curve_from_a_spreadsheet_is_read_alike_or_refused(muster, tmp_path):
    muster("sweep", "fire", "fire.intensities=[1,2],[3,4]", *QUICK, "--out", "out")
    curve = tmp_path / "out/curve.csv"
    clean = curve.read_text()

    def report(text, code=0):
        curve.write_bytes(text.encode())
        log = muster("report", "out", code=code).stderr
        return log if code else (tmp_path / "out/report.html").read_text()

    quoted = "".join('"{}",{}\r\n'.format(*row.split(",", 1)) for row in clean.splitlines())
    assert report(f"\ufeff{quoted},,,\r\n") == report(clean)
    assert report(clean.replace("\n", ",\n") + "  \n") == report(clean)
    for spoiled in (
        clean.replace(",", ";"),
        clean.replace(".", ","),
        clean.replace("\n", "\r"),
        clean.replace("\n0,1,", "\n0,1,about "),
        "",
    ):
        assert "curve.csv is damaged: " in report(spoiled, code=2)
