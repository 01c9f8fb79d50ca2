"""The launcher tries a Python policy's file before it starts anything."""

# ruff: noqa: F811
import os

from python_fixtures import folder, in_process, write  # noqa: F401
from python_package import ROVER

MINE = "policy=mine.py:Mine"
SOURCE = "class Mine(muster.Policy):\n def act(self, observation): open('played', 'w').close()\n"
SAVE = " def save(self): return b'mind'\n"
LOAD = " def load(self, data): assert data == b'mind'\n"


def test_a_broken_file_is_run_once_and_stops_a_whole_sweep(muster, write, folder):
    write(SOURCE)
    write("print('top level')\nimport absent_package", "broken.py")
    for words in [
        ("run", *ROVER, "policy=broken.py:Mine"),
        ("sweep", *ROVER, "policy=mine.py:Mine,broken.py:Mine", "params.x=1,2"),
    ]:
        said = muster(*words, "--out", "out", code=2).stderr
        assert said.count("top level") == 1 and "No module named 'absent_package'" in said
        assert not (folder / "played").exists() and not (folder / "out").exists()


def test_saving_and_loading_need_their_methods_but_not_the_same_path(muster, write, folder):
    words = ("run", *ROVER, "agents=1")
    write(SOURCE)
    assert "save(self)" in muster(*words, MINE, "--save", "a.policy", code=2).stderr
    assert not (folder / "played").exists()
    write(SOURCE + SAVE)
    muster(*words, MINE, "--save", "a.policy")
    assert "load(self, data)" in muster(*words, MINE, "load=a.policy", code=2).stderr
    write(SOURCE + LOAD, "later/v2.py")
    muster(*words, "policy=later/v2.py:Mine", "load=a.policy")


def test_only_the_hosts_that_play_need_the_packages(muster, write, folder):
    write("import theirs\nclass Boss(muster.Coordinator):\n def act(self, state): pass\n" + SOURCE)
    write("", "far/theirs.py")
    ssh = folder / "far/ssh"
    ssh.write_text(f'#!/bin/bash\nPYTHONPATH={folder}/far exec sh -c "${{@: -1}}"\n')
    ssh.chmod(0o755)
    environment = {**os.environ, "PATH": f"{ssh.parent}:{os.environ['PATH']}"}
    words = ("run", *ROVER, "agents=1", "--bind", "tcp://127.0.0.1:*")
    assert "theirs" in muster(*words, MINE, code=2, env=environment).stderr
    muster(*words, MINE, "--hosts", "far", env=environment)
    muster(*words, "policy=mine.py:Boss", "--coordinator-host", "far", env=environment)


DIES_ANYWHERE = """
import os, pathlib, muster

class Driver(muster.Policy):
    def __init__(self):
        lives = pathlib.Path("lives")
        with lives.open("a") as file:
            file.write("x")
        self.last_tick = lives.stat().st_size

    def act(self, observation):
        if self.tick == self.last_tick:
            os._exit(1)
"""


def test_a_policy_that_dies_at_another_tick_each_time_is_given_up(muster, tmp_path):
    (tmp_path / "dies.py").write_text(DIES_ANYWHERE)
    error = muster("run", "rover", "agents=1", "trials=1", "policy=dies.py:Driver", code=1).stderr
    assert "at tick 6; giving up after 5 retries that finished no trial" in error
