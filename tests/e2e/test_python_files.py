"""What a policy's file imports, saves and loads, and the mistakes that show before it plays."""

# ruff: noqa: F811
import pytest
from conftest import BUILD, Program
from python_fixtures import folder, in_process, write  # noqa: F401
from python_package import ROVER

MINE = "policy=mine.py:Mine"
ACT = "\n def act(self, observation): pass"

COUNTERS = """
    class Mine(muster.Policy):
        steps = 0
        def act(self, observation):
            self.steps += 1 + self.slot
            return self.steps / 99, 1
        def save(self):
            return bytes([self.steps])
        def load(self, data):
            (self.steps,) = data

    class Batch(muster.BatchPolicy):
        steps = 0
        def act(self, observations):
            self.steps += 1 + self.slot
            return [(self.steps / 99, 1)] * len(observations)
        def save(self, lane):
            return bytes([self.steps + lane])
        def load(self, data):
            (self.steps,) = data

    class Taught(Mine):
        def __init__(self):
            self.steps = 12 * (1 + self.slot % 2)
    """


@pytest.mark.parametrize("name", ["Mine", "Batch"])
def test_a_larger_team_goes_on_from_what_was_saved(muster, write, folder, in_process, name):
    write(COUNTERS)
    words = (*ROVER, f"policy=mine.py:{name}")
    muster("run", *words, "agents=2", "--save", "a.policy")
    in_process(*words, "agents=2", "--save", "b.policy")
    assert (folder / "a.policy").read_bytes() == (folder / "b.policy").read_bytes()
    loaded = muster.json("run", *words, "load=a.policy")["digest"]
    assert loaded == in_process(*ROVER, "policy=mine.py:Taught")
    assert (
        "not gradient" in muster("run", *ROVER, "policy=gradient", "load=a.policy", code=2).stderr
    )


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("class Mien(muster.Policy): pass", "did you mean Mien"),
        ("class Mine(muster.Policy: pass", "SyntaxError"),
        ("import absent_package", "No module named 'absent_package'"),
        ("class Mine:" + ACT, "derives from muster.Policy"),
        ("class Mine(muster.Policy): pass", "needs a method act(self, observation)"),
        ("class Mine(muster.Policy):\n def act(self): pass", "call act(self, observation)"),
        ("class Mine(muster.Policy):\n def __init__(self, gain): pass" + ACT, "self.params"),
        ("Base = muster.Coordinator\nclass Mine(Base):" + ACT, "wrong role"),
        ("muster.run('rover', policy='mine.py:Mine')", "__main__"),
    ],
)
def test_a_file_that_cannot_play_is_bad_input(muster, write, source, reason):
    write(source)
    said = muster("run", *ROVER, MINE, code=2).stderr
    assert reason in said and said.count("error:") == 1


def test_a_host_that_lacks_a_package_says_so(muster, write):
    write("import absent_package")
    world = muster.start("world", *ROVER, MINE, "--bind", "ipc://bus")
    world.expect("listening")
    muster.start("agent", "--count", 3, "--connect", "ipc://bus")
    world.expect("No module named 'absent_package'")
    world.finish(code=2)


def test_a_module_in_the_code_table_travels_and_is_hashed(muster, write, folder):
    write("import helper\nclass Mine(muster.Policy):\n def act(self, o): return helper.MOVE")
    write("MOVE = 1, 0", "lib/other.py")
    words = (*ROVER, "agents=1", MINE, "code.helper=lib/other.py", "--out", "out")
    digest = muster.json("run", *words)["digest"]
    write("MOVE = 0, 1", "lib/other.py")
    muster("run", *words, "--resume", code=2)
    assert muster.json("run", "out/scenario.toml")["digest"] == digest


def test_a_policy_imports_as_the_script_that_runs_it(write, folder):
    write("", "project/team/__init__.py")
    write("A = 1", "project/team/nets.py")
    write("B = 1", "project/pandas.py")
    write("C = 1", "elsewhere/shared.py")
    write(
        """
        import argparse
        from pandas import B
        from shared import C
        from .nets import A
        argparse.ArgumentParser().parse_args()

        class Mine(muster.Policy):
            def act(self, observation):
                return A, B + C
        """,
        "project/team/mine.py",
    )
    script = """
        import sys
        sys.path.append("elsewhere")
        from team.mine import Mine
        print(len(muster.run("rover", policy=Mine, agents=1, trials=2, rover={"steps": 2}).trials))
        """
    write(script, "project/main.py")
    assert Program(BUILD / "muster-python", folder)("project/main.py").stdout == "2\n"
