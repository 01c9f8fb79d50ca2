"""A folder with the example policies, for the tests that write more."""

import shutil
import textwrap

import pytest
from conftest import BUILD, ROOT, Program


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for example in ("fire/greedy.py", "rover/spread.py"):
        shutil.copy(ROOT / "examples" / example, tmp_path)
    return tmp_path


@pytest.fixture
def write(folder):
    def write(source, name="mine.py"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("import muster\n" + textwrap.dedent(source))

    return write


@pytest.fixture
def in_process(folder):
    """The digest of a run inside one interpreter, which is quick."""
    python = Program(BUILD / "muster-python", folder)
    return lambda *words: python.json("-Pm", "muster", "run", *words, "--mode", "in-process")[
        "digest"
    ]
