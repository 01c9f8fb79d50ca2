import subprocess

from processes import eventually
from result_folders import contents, disk_of

SWEEP = (
    "sweep",
    "toy.toml",
    "agents=2,5",
    "policy=wander,herd",
    "trials=90",
    "--compare",
    "agents",
)
# Neither a shell nor Slurm's file name patterns may read it.
OUT = "my $results 100%j"


def test_an_array_runs_the_shards_and_merges_them(toy_muster, tmp_path, slurm):
    options = ("--slurm", "--shards", 2, "--sbatch=--comment=two words", "--mode", "in-process")
    jobs = toy_muster.json(*SWEEP, *options, "--out", OUT, "--record", 1, env=slurm)
    assert jobs["shards"] == [1, 2]
    show = ["scontrol", "show", "job", jobs["merge_job"]]
    assert "Comment=two words" in subprocess.check_output(show, env=slurm, text=True)
    eventually((tmp_path / OUT / "summary.json").exists)
    toy_muster(*SWEEP, "--out", "whole")
    assert contents(tmp_path / OUT) == contents(tmp_path / "whole")
    assert len(list((tmp_path / OUT).glob("slurm/shard-*.log"))) == 2
    assert toy_muster.json("replay", OUT, "--cell", 1, "--verify")["rows"] == 1


def test_resume_submits_only_what_is_unfinished(toy_muster, tmp_path, slurm):
    submit = (*SWEEP, "--slurm", "--shards", 3, "--out", "a")
    refusal = toy_muster(*submit, "--sbatch=--partition=none", env=slurm, code=1).stderr
    assert "invalid partition" in refusal
    toy_muster(*SWEEP, "--shard", "1/3", "--out", "a", code=1, **disk_of(3000))
    toy_muster(*SWEEP, "--shard", "2/3", "--out", "a")
    assert "--resume" in toy_muster(*submit, env=slurm, code=2).stderr
    assert toy_muster.json(*submit, "--resume", env=slurm)["shards"] == [1, 3]
    eventually((tmp_path / "a/summary.json").exists)
    toy_muster(*SWEEP, "--out", "whole")
    assert contents(tmp_path / "a") == contents(tmp_path / "whole")
