import subprocess

import pytest


def bash_offers(muster, line):
    """What the script gives Bash when the user presses Tab at the end of `line`."""
    script = """source <("$0" completion bash)
        COMP_LINE=$1 COMP_POINT=${#1}
        _muster "$0"
        printf '%s\\n' "${COMPREPLY[@]}" """
    words = ["bash", "-c", script, muster.path, line]
    return subprocess.check_output(words, text=True, cwd=muster.folder).split()


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("muster ru", ["run"]),
        ("muster --v", ["--version"]),
        ("muster run --la", ["--lanes"]),
        ("muster run --mode in", ["in-process"]),
        ("muster run toy.toml radio.ra", ["radio.range="]),
        ("muster run --lanes 4 toy.toml --json toy.ti", ["toy.ticks="]),
        ("muster run toy.toml policy=", ["wander", "herd", "parley", "relay"]),
        ("muster run toy.toml on_fault=c", ["continue"]),
        ("muster run toy.toml radio.model=r", ["radius"]),
        ("muster run toy.toml --lanes ", []),
        ("muster run missing.toml a", []),
        ("muster completion ", ["bash", "zsh", "fish"]),
    ],
)
def test_bash_completes(toy_muster, line, expected):
    assert bash_offers(toy_muster, line) == expected


def test_every_command_and_scenario_is_offered(muster):
    for command in bash_offers(muster, "muster "):
        assert muster(command, "--help").stdout
    for scenario in bash_offers(muster, "muster show "):
        assert scenario in muster("list").stdout
