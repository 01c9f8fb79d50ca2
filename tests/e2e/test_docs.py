"""The manual names everything that the program has, and links to nothing that is missing."""

import re

import pytest
from conftest import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *(ROOT / "docs").glob("*.md")]
MANUAL = "\n".join(page.read_text() for page in PAGES)


@pytest.mark.parametrize("domain", ["rover", "fire"])
def test_every_key_is_documented(muster, domain):
    keys = re.findall(r"^(?:# )?([\w.]+) (?:= |is not set)", muster("show", domain).stdout, re.M)
    assert len(keys) > 25
    assert [key for key in keys if f"`{key}`" not in MANUAL] == []


def test_every_command_and_option_is_documented(muster):
    commands = re.findall(r"^  (\w+)  ", muster("--help").stdout, re.M)
    assert len(commands) > 10
    assert [name for name in commands if f"muster {name}" not in MANUAL] == []
    helps = "".join(muster(name, "--help").stdout for name in commands)
    assert {
        option for option in re.findall(r"  (--[\w-]+)", helps) if option not in MANUAL
    } == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []
    for name, section in re.findall(r"\]\(([\w/.-]*)#([^)]+)", page.read_text()):
        headings = re.findall(r"^#+ (.*)", (page.parent / (name or page.name)).read_text(), re.M)
        anchors = [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
        assert section in anchors, f"{name}#{section}"
