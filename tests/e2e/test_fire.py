import pytest

MAP = "type octile\nheight 4\nwidth 7\nmap\n.@@@@@@\n@@@.@@@\n@......\n@@@.@@@\n"
QUICK = ["trials=4", "--mode", "in-process"]


def test_a_map_beside_its_scenario_gives_one_result_with_either_line_end(muster, tmp_path):
    digests = set()
    for folder, line_end in [("unix", "\n"), ("windows", "\r\n")]:
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "town.map").write_bytes(MAP.replace("\n", line_end).encode())
        (tmp_path / folder / "town.toml").write_text(
            'domain = "fire"\npolicy = "claims"\n[fire]\nmap = "town.map"\ncount = 3\n'
        )
        result = muster.json("run", f"{folder}/town.toml", *QUICK)
        assert result["unfinished"] == 0
        digests.add(result["digest"])
    assert len(digests) == 1


@pytest.mark.parametrize(
    ("text", "word", "message"),
    [
        (MAP.replace("@......", "@....."), "seed=1", "town.map:7: the row has 6 cells"),
        (MAP, "fire.positions=[[1,0]]", "[1, 0] cannot be reached"),
        (MAP, "fire.size=20", "set only one of the two"),
    ],
)
def test_a_bad_map_is_refused_with_its_cause(muster, tmp_path, text, word, message):
    (tmp_path / "town.map").write_text(text)
    assert message in muster("run", "fire", "fire.map=town.map", word, code=2).stderr


@pytest.mark.parametrize(
    "words",
    [
        ["fire-travel"],
        ["fire-travel", "policy=collaborative"],
        ["fire-outage", "fire.vision.range=6"],
        ["fire", "fire.intensities=[1,1,3,4]"],
    ],
)
def test_the_resolved_scenario_runs_to_the_same_digest(muster, words):
    first = muster.json("run", *words, *QUICK, "--out", "out")
    assert muster.json("run", "out/scenario.toml", *QUICK)["digest"] == first["digest"]


@pytest.mark.parametrize("fallback", ["claims", "hierarchy", "constrained"])
def test_an_outage_is_the_same_with_processes(muster, fallback):
    words = ["run", "fire-outage", f"fire.fallback={fallback}"]
    assert muster.json(*words, "trials=4")["digest"] == muster.json(*words, *QUICK)["digest"]


def test_a_map_with_cut_off_roads_says_how_many(muster, tmp_path):
    (tmp_path / "town.map").write_text(MAP)
    words = ["fire", "fire.map=town.map", "fire.count=3", *QUICK]
    for command in [["run"], ["sweep", "agents=2,3"]]:
        errors = muster(command[0], *words, *command[1:]).stderr
        assert errors.count("1 of its 9 road cells (11.1%)") == 1
        assert "diagonal steps do not connect" in errors
    (tmp_path / "town.map").write_text(MAP.replace("map\n.", "map\n@"))
    assert "cut off" not in muster("run", *words).stderr


@pytest.mark.parametrize(
    ("words", "steps"),
    [
        ([], 1000),
        (["fire.size=5"], 1000),
        (["fire.size=40"], 2375),
        (["fire.ignition.rate=1"], 1100),
    ],
)
def test_the_step_limit_grows_with_the_city(muster, words, steps):
    assert f"max_steps = {steps}\n" in muster("show", "fire", *words).stdout


@pytest.mark.parametrize("policy", ["approx", "collaborative", "constrained"])
def test_spread_later_fires_and_scouts_are_the_same_with_processes(muster, policy):
    words = ["run", "fire-blaze", f"policy={policy}", "agents=8", "fire.size=20", "fire.scouts=2"]
    words += ["fire.city.style=irregular", "fire.ignition.rate=0.2", "fire.ignition.until=20"]
    result = muster.json(*words, "trials=4", "--out", "out", "--record", 1)
    assert result["digest"] == muster.json(*words, *QUICK)["digest"]
    assert result["columns"]["ignited"]["mean"] > 8
    assert "Verified 1 of 1" in muster("replay", "out", "--verify").stdout


def test_a_file_takes_the_keys_that_it_leaves_out_from_its_base(muster, tmp_path):
    (tmp_path / "town.map").write_text(MAP)
    (tmp_path / "mine.toml").write_text('base = "fire-blaze"\nfire = {count = 2, map = "town.map"}')
    spelled_out = ["fire-blaze", "fire.count=2", "fire.map=town.map"]
    digest = muster.json("run", "mine.toml", *QUICK)["digest"]
    assert digest == muster.json("run", *spelled_out, *QUICK)["digest"]
    assert "only a file" in muster("run", "fire", "base=fire-blaze", code=2).stderr
    (tmp_path / "mine.toml").write_text('base = "fire-blase"')
    assert 'did you mean "fire-blaze"' in muster("run", "mine.toml", code=2).stderr
