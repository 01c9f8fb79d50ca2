import json
import re
import shutil
from collections import Counter
from pathlib import Path

import pandas
import pytest
from conftest import ROOT
from pages import HOSTILE_NAMES, saved
from PIL import Image
from playwright.sync_api import expect

pytest_plugins = ["pages"]

FATE_COLUMNS = {
    "delivered": "messages_delivered",
    "out of range": "dropped_range",
    "out of sight": "dropped_sight",
    "lost": "dropped_loss",
    "too large": "dropped_size",
    "receiver dead": "dropped_dead",
    "radio cut": "dropped_cut",
    "congestion": "dropped_congestion",
}


@pytest.fixture
def replay(toy_muster, tmp_path, visit):
    def run_and_open(*words):
        toy_muster("run", *words, "trials=2", "--out", "run", "--record", 2, "--mode", "in-process")
        toy_muster("replay", "run")
        return visit(tmp_path / "run/replay.html")

    return run_and_open


def fact(page, name):
    return page.locator(f'dt:text-is("{name}") + dd')


def picture(page):
    return page.evaluate("document.getElementById('map').toDataURL()")


def message_counts(page, column=2):
    """Column 1 is this tick's, and column 2 the trial's so far."""
    lines = [
        row.split("\t") for row in page.locator("#messages tbody tr:visible").all_inner_texts()
    ]
    return Counter({line[0].strip(): int(line[column].replace(",", "")) for line in lines})


def stored_totals(folder):
    row = pandas.read_csv(folder / "trials.csv").iloc[0]
    return Counter({label: row.get(column, 0) for label, column in FATE_COLUMNS.items()})


def click_world(page, x, y, *, side):
    """Clicks at a place in a square world, whose y points down."""
    box = page.locator("#map").bounding_box()
    scale = (min(box["width"], box["height"]) - 28) / side
    page.mouse.click(
        box["x"] + box["width"] / 2 + (x - side / 2) * scale,
        box["y"] + box["height"] / 2 + (y - side / 2) * scale,
    )


def place_of(page, agent):
    page.select_option("#agent", label=agent)
    x, y = re.findall(r"[\d.]+", fact(page, "At").inner_text())
    page.select_option("#agent", label="none")
    return float(x), float(y)


def test_play_pause_step_speed_and_scrub(replay, tmp_path):
    page = replay("rover", "rover.steps=300")
    clock = page.locator("#clock")
    start = picture(page)
    page.click("#forward")
    expect(clock).to_have_text("Tick 1 of 300")
    assert picture(page) != start
    page.click("#back")
    assert picture(page) == start

    page.get_by_role("button", name="Play").click()
    expect(clock).not_to_have_text("Tick 0 of 300")
    page.get_by_role("button", name="Pause").click()
    paused = clock.inner_text()
    page.evaluate(
        "async () => { for (const _ of Array(20)) await new Promise(requestAnimationFrame); }"
    )
    assert clock.inner_text() == paused

    page.click("#scrubber")
    expect(clock).to_have_text("Tick 150 of 300")
    page.keyboard.press("ArrowRight")
    expect(clock).to_have_text("Tick 151 of 300")
    page.select_option("#speed", "300")
    page.click("#play")
    expect(clock).to_have_text("Tick 300 of 300")
    expect(page.locator("#play")).to_have_text("Play")

    page.select_option("#trial", index=1)
    page.wait_for_selector("body[data-trial='1']")
    expect(clock).to_have_text("Tick 0 of 300")
    assert picture(page) != start
    assert saved(page, page.locator("#save")).read_bytes().startswith(b"\x89PNG")


def test_the_rover_page_keeps_to_the_scenarios_rules(replay):
    words = ("rover.coupling=2", "rover.speed=0.5", "rover.gradient.exploration=1000")
    page = replay("rover", "policy=gradient", "agents=3", "rover.steps=2", *words)
    expect(page.locator("#key")).to_contain_text("with 2 rovers in its halo")
    page.select_option("#agent", "0")
    expect(fact(page, "Action")).to_have_text(re.compile(r"^-?0\.5 forward, -?0\.5 left$"))


def test_a_rover_shows_its_sensors_and_whom_it_hears(replay):
    page = replay(
        "rover",
        "policy=reactive",
        "agents=6",
        "rover.size=40",
        "rover.steps=30",
        "radio.model=radius",
        "radio.range=20",
    )
    page.fill("#scrubber", "29")
    places = {f"rover_{slot}": place_of(page, f"rover_{slot}") for slot in range(6)}
    x, y = places.pop("rover_2")
    click_world(page, x, 40 - y, side=40)
    expect(page.locator("#agent")).to_have_value("2")
    near = [name for name, (u, v) in places.items() if (u - x) ** 2 + (v - y) ** 2 <= 20**2]
    assert 0 < len(near) < 5
    expect(fact(page, "Can hear")).to_have_text(", ".join(near))
    expect(fact(page, "Front left")).to_have_text(re.compile(r"POIs [\d.]+, rovers [\d.]+"))

    fitted = picture(page)
    page.click("#zoom-in")
    page.mouse.move(300, 300)
    page.mouse.down()
    page.mouse.move(400, 350)
    page.mouse.up()
    expect(page.locator("#agent")).to_have_value("2")
    assert picture(page) != fitted
    page.click("#fit")
    assert picture(page) == fitted


def test_a_fighter_shows_the_fires_that_it_sees(replay):
    fires = ["fire.positions=[[3, 3], [13, 11]]", "fire.intensities=[2, 4]", "fire.fighters=[1, 1]"]
    page = replay("fire", "policy=claims", "agents=2", *fires)
    x, y = place_of(page, "fighter_1")
    click_world(page, x + 0.5, y + 0.5, side=15)
    expect(fact(page, "Sees")).to_have_text("intensity 4 at (13, 11)")
    expect(fact(page, "Can hear")).to_have_text("nobody")
    expect(fact(page, "Fires burning")).to_have_text("2 of 2, total intensity 6")


def test_the_dead_are_named_while_they_are(replay):
    page = replay(
        "fire-outage", 'faults=[{kill="coordinator", at=2, back=6}, {kill=3, at=4, back=8}]'
    )
    page.select_option("#agent", label="fighter_3")
    both = "Dead: coordinator, fighter_3"
    for tick, dead in {1: "", 2: "Dead: coordinator", 5: both, 6: "Dead: fighter_3", 8: ""}.items():
        page.fill("#scrubber", str(tick))
        expect(page.locator("#banner")).to_have_text(dead)
        if "fighter_3" in dead:
            expect(fact(page, "State")).to_have_text("dead")
        else:
            assert (fact(page, "Order").inner_text() == "none") == ("coordinator" in dead)


@pytest.mark.parametrize(
    "words",
    [
        ["fire", "policy=claims", "radio.range=9", "radio.loss=0.2", "radio.delay=1"],
        ["toy.toml", "agents=6"],
        ["toy.toml", "agents=6", "radio.max_bytes=3"],
        ["toy.toml", "agents=6", "radio.capacity=9"],
    ],
)
def test_messages_add_up_to_the_trials_row(replay, tmp_path, words):
    page = replay(*words, "faults=[{kill=1, at=3, back=9}, {cut=[[0, 2, 4]], at=2, back=7}]")
    page.keyboard.press("End")
    assert message_counts(page) == stored_totals(tmp_path / "run")

    page.fill("#scrubber", "4")
    drawn = picture(page)
    for box in page.locator("#messages input:visible").all():
        box.uncheck()
    assert picture(page) != drawn


def test_a_later_start_and_a_recording_cut_short(toy_muster, tmp_path, visit):
    toy_muster(
        "run", "toy.toml", "toy.ragged=false", "--out", "run", "--record", 1, "--mode", "in-process"
    )
    recording = tmp_path / "run/recordings/trial-0.pb.zst"
    recording.write_bytes(recording.read_bytes()[:-300])
    ticks = toy_muster.json("replay", "run", "--verify")["ticks"]
    toy_muster("replay", "run", "--from", 3)
    page = visit(tmp_path / "run/replay.html")
    expect(page.locator("#clock")).to_have_text(f"Tick 3 of {ticks}")
    expect(page.locator("#notice")).to_contain_text(f"cut short after {ticks} ticks")
    page.select_option("#agent", label="ant_0")
    page.click("#forward")
    expect(fact(page, "Has mail from")).to_have_text("ant_1, ant_2, ant_3")


def test_rounds_addressees_notes_and_a_coordinator_on_the_radio(replay, tmp_path):
    words = ["policy=parley", "coordinator.policy=relay", "coordinator.position=[3, 0]"]
    radio = ["radio.rounds=3", "radio.capacity=20", "radio.max_bytes=6", "radio.loss=0.2"]
    crash = 'faults=[{crash="coordinator", rate=1, down=2, at=4, back=5}]'
    page = replay("toy.toml", "toy.ragged=false", *words, *radio, crash)
    page.fill("#scrubber", "2")
    expect(page.locator("#messages-note")).to_contain_text("addressed")
    all_rounds = message_counts(page, column=1)
    by_round = Counter()
    for label in ("round 1", "round 2", "round 3"):
        page.select_option("#round", label=label)
        assert message_counts(page, column=1) != all_rounds
        by_round.update(message_counts(page, column=1))
    assert by_round == all_rounds

    page.select_option("#agent", label="ant_1")
    expect(fact(page, "Notes")).to_have_text("round 0 round 1 round 2")
    expect(fact(page, "Marks")).to_contain_text("sugar (")
    page.select_option("#agent", label="coordinator")
    expect(fact(page, "At")).to_have_text("(3, 0)")
    expect(fact(page, "Sends")).to_contain_text(re.compile(r"bytes? to ant_\d in round"))
    page.fill("#scrubber", "5")
    expect(page.locator("#banner")).to_have_text("Crashed: coordinator")
    page.keyboard.press("End")
    assert message_counts(page) == stored_totals(tmp_path / "run")


def test_a_burning_city_shows_its_losses_and_scouts(replay, tmp_path):
    words = ["agents=3", "fire.scouts=1", "fire.size=16", "fire.fuel=8", "fire.stations=[[3, 2]]"]
    page = replay("fire-blaze", *words)
    expect(page.locator("#key")).to_contain_text("Triangles are scouts. Houses are stations.")
    expect(fact(page, "Fighting")).to_have_text("0 of 2")
    page.keyboard.press("End")
    row = pandas.read_csv(tmp_path / "run/trials.csv").iloc[0]
    assert row.lost > 0
    expect(fact(page, "Buildings lost")).to_have_text(f"{row.lost:.0f}")
    expect(fact(page, "Fires burning")).to_contain_text(f"0 of {row.ignited:.0f},")


def test_a_domain_that_the_program_lacks_plays_plainly(toy_muster, muster, tmp_path, visit):
    toy_muster("run", "toy.toml", "--out", "run", "--record", 1, "--mode", "in-process")
    assert "drawn plainly" in muster("replay", "run").stderr
    page = visit(tmp_path / "run/replay.html")
    page.select_option("#agent", label="ant_1")
    expect(fact(page, "Observes")).to_have_text(re.compile(r"\[.+\]"))
    page.click("h1")
    page.keyboard.press("End")
    assert message_counts(page) == stored_totals(tmp_path / "run")


def test_an_environment_shows_its_names_and_landmarks(muster, tmp_path, visit):
    shutil.copytree(ROOT / "examples/pettingzoo", tmp_path, dirs_exist_ok=True)
    (tmp_path / "far.py").write_text("def walls(env):\n    return {(40, 0), (40, 1)}")
    words = ("trials=1", "pettingzoo.landmarks.wall=far.py:walls", "--out", "run", "--record", 1)
    muster("run", "grid.toml", *words)
    muster("replay", "run")
    page = visit(tmp_path / "run/replay.html")
    page.select_option("#agent", label="robot_3")
    page.keyboard.press("End")
    expect(fact(page, "coin")).to_have_text("■ 1")
    expect(fact(page, "wall")).to_have_text("■ 2")
    picture = Image.open(saved(page, page.get_by_role("button", name="Save PNG"))).convert("RGB")
    orange, green = (0xE6, 0x9F, 0x00), (0x00, 0x9E, 0x73)
    assert {orange, green} <= {colour for _, colour in picture.getcolors(1 << 24)}


def test_a_world_without_positions_is_drawn_as_a_ring(muster, tmp_path, visit):
    shutil.copytree(ROOT / "examples/pettingzoo", tmp_path, dirs_exist_ok=True)
    (tmp_path / "nowhere.toml").write_text(
        'domain = "pettingzoo"\ntrials = 1\npettingzoo = {env = "world.py:Grid", args.robots = 4}'
    )
    muster("run", "nowhere.toml", "--out", "run", "--record", 1)
    muster("replay", "run")
    page = visit(tmp_path / "run/replay.html")
    expect(page.locator("#key")).to_contain_text("no positions")
    click_world(page, 2.125, 1.125, side=2.25)
    expect(page.locator("#agent")).to_have_value("1")
    expect(fact(page, "Can hear")).to_have_text("everyone")
    expect(fact(page, "At")).to_have_count(0)


@pytest.mark.parametrize("folder", ["fire-run", "rover-run", "rover-killed"])
def test_a_recording_of_the_first_release_plays_whole(muster, tmp_path, visit, folder):
    shutil.copytree(Path(__file__).parent / "data/0.1.0" / folder, tmp_path / folder)
    muster("replay", folder)
    page = visit(tmp_path / folder / "replay.html")
    steps = pandas.read_csv(tmp_path / folder / "trials.csv").steps[0]
    expect(page.locator("#clock")).to_have_text(f"Tick 0 of {steps}")
    page.select_option("#agent", "0")
    start = fact(page, "At").inner_text()
    expect(fact(page, "Action")).to_be_visible()
    page.fill("#scrubber", str(steps - 1))
    expect(fact(page, "At")).not_to_have_text(start)
    assert message_counts(page) == stored_totals(tmp_path / folder)
    earlier_rules = folder == "rover-killed"
    assert ("earlier rules" in page.locator("#notice").inner_text()) == earlier_rules
    expect(fact(page, "Last reward")).to_have_count(0 if earlier_rules else 1)


@pytest.mark.parametrize("name", HOSTILE_NAMES)
def test_a_name_stays_text(replay, name):
    page = replay("toy.toml", f"name={json.dumps(name)}")
    expect(page.locator("h1")).to_have_text(name)
    assert page.title().startswith(name)
    assert page.locator("img").count() == 0


def test_notes_and_marks_stay_text(muster, tmp_path, visit):
    (tmp_path / "mine.py").write_text(f"""import muster
class Mine(muster.Policy):
    def act(self, observation):
        if self.slot == 1 and self.tick == 1:
            self.note({HOSTILE_NAMES[0]!r})
            self.mark(1, 2, {HOSTILE_NAMES[0]!r})
""")
    words = ["policy=mine.py:Mine", "agents=2", "rover.steps=3", "trials=1"]
    muster("run", "rover", *words, "--out", "run", "--record", 1)
    muster("replay", "run")
    page = visit(tmp_path / "run/replay.html")
    page.select_option("#agent", "1")
    expect(fact(page, "Notes")).to_have_count(0)
    page.click("#forward")
    expect(fact(page, "Notes")).to_have_text(HOSTILE_NAMES[0])
    expect(fact(page, "Marks")).to_have_text(f"{HOSTILE_NAMES[0]} (1, 2)")
    assert page.locator("img").count() == 0
    page.select_option("#agent", "0")
    expect(fact(page, "Notes")).to_have_count(0)


def test_a_cause_of_loss_that_the_page_has_never_heard_of(replay, tmp_path, visit):
    lost = message_counts(replay("toy.toml", "radio.loss=0.5"), column=1)["lost"]
    path = tmp_path / "run/replay.html"
    path.write_text(path.read_text().replace('"sight","loss"', '"sight","jamming"'))
    assert message_counts(visit(path), column=1)["jamming"] == lost > 0
