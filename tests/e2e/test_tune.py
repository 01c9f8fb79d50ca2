import pytest

FIRE = ("fire", "policy=decoupled", "fire.count=4", "agents=6", "trials=100")


def test_the_gain_is_measured_on_fresh_seeds(muster):
    words = ("tune", *FIRE, "fire.c1=0.03", "fire.c1", "fire.c2", "--step", 0.5, "--halvings", 1)
    summary = muster.json(*words, "--fresh-trials", 300)
    tuning, fresh = summary["tuning"], summary["fresh"]
    assert summary["tuned"]["fire.c1"] > summary["start"]["fire.c1"]
    assert fresh["seed"] != tuning["seed"]
    assert fresh["gain"]["ci95"][0] > 0
    assert fresh["gain"]["mean"] == pytest.approx(fresh["start"]["mean"] - fresh["tuned"]["mean"])
    tuned = [f"{key}={value}" for key, value in summary["tuned"].items()]
    run = ("run", *FIRE, *tuned, "--mode", "in-process")
    assert muster.json(*run)["mean"] == tuning["tuned"]
    assert (
        muster.json(*run, "trials=300", f"seed={fresh['seed']}")["mean"] == fresh["tuned"]["mean"]
    )
    assert muster.json(*words, "--threads", 1)["tuned"] == summary["tuned"]


def test_a_metric_where_higher_is_better_goes_up(muster):
    words = ("rover", "policy=reactive", "agents=3", "rover.steps=15", "trials=20", "rover.speed")
    summary = muster.json("tune", *words, "--halvings", 0)
    assert summary["tuned"]["rover.speed"] > summary["start"]["rover.speed"]
    assert summary["fresh"]["gain"]["mean"] > 0


def test_whole_numbers_stay_whole_and_in_bounds(toy_muster):
    assert toy_muster.json("tune", "toy.toml", "agents", "trials=50")["tuned"] == {"agents": 1}


def test_an_item_of_a_list_never_becomes_invalid(toy_muster):
    words = ("policy=herd", 'faults=[{kill="coordinator",at=2,back=4}]', "faults.0.back")
    assert toy_muster.json("tune", "toy.toml", *words)["tuned"]["faults.0.back"] > 2


def test_a_key_without_effect_shows_no_gain(toy_muster):
    assert "do not show a gain" in toy_muster("tune", "toy.toml", "params.x=0.0", "params.x").stdout


def test_a_sweep_table_is_not_left_out_in_silence(toy_muster, tmp_path):
    (tmp_path / "s.toml").write_text('domain = "toy"\ntrials = 2\nsweep.seed = [1, 2]\n')
    assert "[sweep]" in toy_muster("tune", "s.toml", "toy.ticks", "--halvings", 0).stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["fire.c3"], 'did you mean "fire.c'),
        (["policy"], "not a number"),
        (["fire.ceiling"], "as in fire.ceiling.0"),
        (["seed"], "not a number"),
        (["params.x"], "no value to start from"),
        (["fire.c1", "fire.c1"], "twice"),
        ([], "at least one key"),
    ],
)
def test_bad_keys(muster, words, message):
    assert message in muster("tune", *FIRE, *words, code=2).stderr


def test_a_key_that_cannot_act_is_named_even_at_its_default(muster):
    words = ("tune", "fire", "trials=2", "--halvings", 0, "--fresh-trials", 2)
    assert "radio.range has no effect" in muster(*words, "policy=dispatcher", "radio.range").stderr
    assert "warning" not in muster(*words, "policy=claims", "radio.range").stderr
