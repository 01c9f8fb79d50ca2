import shutil

from conftest import ROOT


def test_a_python_policy_gets_processes_and_its_file_is_found_again(muster, tmp_path):
    (tmp_path / "mine").mkdir()
    policy = shutil.copy(ROOT / "examples/fire/greedy.py", tmp_path / "mine")
    words = ("policy=approx,mine/greedy.py:Greedy", "agents=2", "fire.count=2", "trials=4")
    first = muster.json("sweep", "fire", *words, "--out", "a")
    assert len(first["files"]) == 1
    assert (
        muster.json("sweep", "a/scenario.toml")["cells"][1]["digest"] == first["cells"][1]["digest"]
    )
    with open(policy, "a") as file:
        file.write("# changed\n")
    assert (
        "another scenario"
        in muster("sweep", "fire", *words, "--out", "a", "--resume", code=2).stderr
    )
