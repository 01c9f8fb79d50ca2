import re
import shlex


def examples_in(text):
    return [line.strip() for line in text.partition("\nExamples:\n")[2].strip().splitlines()]


def test_every_help_ends_with_examples_that_use_its_own_options(muster):
    overview = muster("--help").stdout
    assert "muster list" in examples_in(overview)
    for command in re.findall(r"^  (\w+)  ", overview, re.M):
        text = muster(command, "--help").stdout
        assert examples_in(text), command
        for example in examples_in(text):
            assert f"muster {command}" in example
            for option in (word for word in shlex.split(example) if word.startswith("--")):
                assert f"  {option} " in text


def test_the_list_describes_every_scenario_and_ends_with_the_papers(muster):
    first, *middle, last = (part.splitlines()[1:] for part in muster("list").stdout.split("\n\n"))
    assert middle and all(len(line.split()) > 2 for line in first + last)
    assert "fire-outage" in [line.split()[0] for line in first]
    assert {line.startswith("  papers/") for line in first} == {False}
    assert {line.startswith("  papers/") for line in last} == {True}
