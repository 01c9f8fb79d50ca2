"""Addressed messages, rounds, crashes and a coordinator on the radio, in Python."""

# ruff: noqa: F811
import numpy as np
import pytest
from python_fixtures import folder, in_process, write  # noqa: F401
from python_package import ROVER, package

CRASHES = 'faults=[{crash="agents",rate=0.1,down=2},{crash="coordinator",rate=0.1,down=1}]'
NETWORK = ("radio.rounds=3", "radio.loss=0.2", "radio.capacity=7", CRASHES)

CHATTER = """
    def hear(total, inbox):
        return total + sum(m.sender + m.age + m.addressed + sum(m.data) for m in inbox)

    def speak(mind, send, rng, total):
        send(bytes([total % 256, mind.round]))
        send(bytes([rng.integers(256)]), to=(mind.slot + 1) % 4)

    class Single(muster.Policy):
        total = 0
        def talk(self, observation):
            self.total = hear(self.total, self.inbox)
            speak(self, self.send, self.rng, self.total)
        def act(self, observation):
            self.talk(observation)
            self.log("total", self.total)
            return (self.total % 7 / 7, 1) if len(observation) else None

    class Batch(muster.BatchPolicy):
        def __init__(self):
            self.totals = [0] * self.lane_count
        def reset(self, lane):
            self.totals[lane] = 0
        def talk(self, observations):
            for row, lane in enumerate(self.lanes):
                self.totals[lane] = hear(self.totals[lane], self.inbox(row))
                send = lambda data, to=None: self.send(row, data, to)
                speak(self, send, self.rngs[lane], self.totals[lane])
        def act(self, observations):
            self.talk(observations)
            for row, lane in enumerate(self.lanes):
                self.log(row, "total", self.totals[lane])
            if observations.size:
                return [(self.totals[lane] % 7 / 7, 1) for lane in self.lanes]

    class Stubborn(muster.BatchPolicy):
        def act(self, observations):
            return observations[:, :2]
    """


def team_of(name):
    return (*ROVER, f"policy=mine.py:{name}", f"coordinator.policy=mine.py:{name}")


def test_one_digest_in_every_mode_and_form(muster, write, in_process):
    write(CHATTER)
    summary = muster.json("run", *team_of("Single"), *NETWORK)
    assert summary["digest"] == in_process(*team_of("Single"), *NETWORK, "--lanes", 1)
    assert summary["digest"] == in_process(*team_of("Batch"), *NETWORK)
    assert summary["digest"] != in_process(*team_of("Batch"), *NETWORK[1:])
    assert summary["columns"]["log.total"]["mean"] > 0
    assert all(summary["messages"]["dropped"][cause] for cause in ("loss", "dead", "congestion"))


def test_a_batch_that_cannot_reset_a_lane_is_refused_for_crashes(muster, write):
    write(CHATTER)
    words = (*ROVER, "agents=1", "policy=mine.py:Stubborn", 'faults=[{crash="agents",rate=0.1}]')
    said = muster("run", *words, code=2).stderr
    assert "mine.py:Stubborn" in said and "reset" in said


def test_an_addressed_message_reaches_one_slot_in_the_next_round(write):
    write("""
        class Mine(muster.Policy):
            def talk(self, observation):
                if self.slot == 0:
                    self.send(b"replaced", to=2)
                    self.send(b"secret", to=2)
                    self.send(b"all")
            def act(self, observation):
                expected = [[], [(0, 0, b"all")], [(0, 0, b"all"), (0, 0, b"secret")]]
                assert self.inbox == expected[self.slot] and self.round == 1
                self.log("addressed", sum(message.addressed for message in self.inbox))
        """)
    keys = {"agents": 3, "trials": 1, "rover": {"steps": 2}, "mode": "in-process"}
    (row,) = package.run("rover", policy="mine.py:Mine", radio={"rounds": 2}, **keys).trials
    assert row["log.addressed"] == pytest.approx(1 / 3) and row["bytes_delivered"] == 2 * 12


def test_a_policy_may_use_the_new_names_for_its_own_things(write, in_process):
    write("""
        class Plain(muster.Policy):
            def act(self, observation):
                return self.tick * 2, 1
        class Mine(muster.Policy):
            def __init__(self):
                self.round, self.log, self.note, self.flat, self.watched = 0, [], "", [2], set()
            def act(self, observation):
                self.round += 2
                return self.round - 2, 1
        """)
    assert in_process(*ROVER, "policy=mine.py:Mine") == in_process(*ROVER, "policy=mine.py:Plain")


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("self.send(b'x', to=0)", "to itself"),
        ("self.send(b'x', to=-1)", "no slot -1"),
        ("self.log('speed', '3')", "log takes a name and a number"),
        ("self.log('speed', float('nan'))", 'NaN or infinity under "speed"'),
    ],
)
def test_mistakes_are_named(write, source, reason):
    write("class Mine(muster.Policy):\n def act(self, observation): " + source)
    with pytest.raises(package.RunError, match=reason):
        package.run("rover", policy="mine.py:Mine", agents=2, trials=1, mode="in-process")


@pytest.mark.parametrize("flat", [False, True])
def test_an_environment_plays_the_trials_of_a_run(write, folder, flat):
    write("STEP = 3", "shared.py")
    write(f"""
        import numpy as np

        def rule(seen):
            total = float(np.concatenate([np.ravel(part) for part in seen.values()]).sum()
                          if isinstance(seen, dict) else seen.sum())
            if {flat}:
                return [int(total) % 9, total % 2]
            to = 5 if total % 2 else None
            return {{"action": int(total) % 9, "message": [total % 5], "to": to}}

        class Learner(muster.Policy):
            message_size, observation_size, discrete, flat = 1, 12, True, {flat}
            def act(self, observation):
                return rule(observation)
            talk = act

        class Boss(muster.Policy):
            def act(self, observation):
                import shared
                self.send(np.float32([len(self.inbox) * shared.STEP]), to=2 + self.tick % 3)
        """)
    names = {}
    exec((folder / "mine.py").read_text(), names)
    keys = {
        "agents": 5,
        "seed": 3,
        "fire": {"setting": "walking", "max_steps": 20},
        "radio": {"model": "all", "loss": 0.2, "rounds": 2},
        "team": [{"agents": 2, "policy": "claims"}],
        "coordinator": {"policy": "mine.py:Boss"},
        "faults": [{"crash": "agents", "rate": 0.05, "down": 3}, {"kill": 3, "at": 2, "back": 5}],
    }
    rows = package.run("fire", policy="mine.py:Learner", trials=3, mode="in-process", **keys).trials
    shapes = {"message_size": 1, "observation_size": 12, "discrete": True, "flat": flat}
    env = package.parallel_env("fire", **shapes, **keys)
    assert env.possible_agents == ["fighter_2", "fighter_3", "fighter_4"]
    for row in rows:
        seen, _ = env.reset()
        total, absences = 0, []
        while env.agents:
            actions = {agent: names["rule"](own) for agent, own in seen.items()}
            seen, rewards, *_, infos = env.step(actions)
            total += rewards["fighter_2"]
            absences.append(infos["fighter_3"]["absent"])
        assert infos["fighter_2"]["result"].items() <= row.items() and total == -row["damage"]
        assert len(absences) == 2 * row["steps"] and all(absences[3:9]) and not all(absences)
    with pytest.raises(ModuleNotFoundError):
        __import__("shared")


def test_without_messages_a_step_is_a_whole_tick_of_a_team_that_talks(write):
    write("class Idle(muster.Policy):\n def act(self, observation): pass")
    keys = {"agents": 5, "seed": 1, "team": [{"agents": 4, "policy": "claims"}]}
    keys["radio"] = {"rounds": 3}
    (row,) = package.run("fire", policy="mine.py:Idle", trials=1, mode="in-process", **keys).trials
    env = package.vector_env("fire", lanes=20, threads=2, **keys)
    env.reset()
    infos = [env.step(np.zeros((20, 1, 2)))[-1] for _ in range(row["steps"])]
    assert infos[-1]["lanes"][0] == 0 and infos[-1]["results"][0].items() <= row.items()


def test_who_hears_whom_foretells_the_next_inbox():
    radio = {"model": "radius", "range": 40, "loss": 0.3}
    keys = {"agents": 6, "radio": radio, "rover": {"start": "random"}, "message_size": 1}
    env = package.vector_env("rover", lanes=5, hearing=True, faults=[{"kill": 1, "at": 0}], **keys)
    _, info = env.reset(seed=1)
    for _ in range(3):
        hears = info["hears"]
        seen, *_, info = env.step(env.action_space.sample())
        heard = (seen["sender"][..., None] == np.arange(6)).any(axis=-2)
        assert np.array_equal(hears, heard) and 0 < hears.mean() < 0.6
        assert info["absent"].tolist() == [[False, True, False, False, False, False]] * 5


def test_a_teammate_that_fails_ends_the_episode(write):
    write("class Mine(muster.Policy):\n def act(self, observation): 1 / (1 - self.tick)")
    env = package.parallel_env("rover", agents=2, team=[{"agents": 1, "policy": "mine.py:Mine"}])
    env.reset()
    env.step({})
    with pytest.raises(package.PolicyError, match="(?s)rover_0 at tick 1 .*ZeroDivisionError"):
        env.step({})
    with pytest.raises(RuntimeError, match="reset"):
        env.step({})


def test_saving_says_that_it_leaves_out_a_coordinator_on_the_radio(muster, write):
    write("""
        class Post(muster.Policy):
            def act(self, observation): ...
            def save(self): return b"learned"
        """)
    words = ("run", "rover", "agents=2", "trials=1", "rover.steps=3", "--save")
    assert "not the coordinator" in muster(*words, "a", "coordinator.policy=mine.py:Post").stderr
    assert "warning" not in muster(*words, "b").stderr
