"""`--watch`, with real processes and a real browser."""

import http.client
import re
import socket
from urllib.parse import urlsplit

import pandas
import psutil
import pytest
from playwright.sync_api import expect
from processes import eventually, is_gone

pytest_plugins = ["pages"]

ENDLESS = ["toy.toml", "toy.ticks=100000", "toy.ragged=false", "trials=1"]
PATIENT = ["on_fault=continue", "deadline_ms=60000"]


def address_of(running):
    return re.search(r"http://\S+", running.expect("watch it at"))[0]


@pytest.fixture
def watch(browser):
    context = browser.new_context(viewport={"width": 1280, "height": 800})
    errors = []
    expect.set_options(timeout=60_000)

    def open_page(address):
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.goto(address)
        return page

    yield open_page
    context.close()
    assert not errors, errors


def newest_tick(page):
    return int(page.get_attribute("#scrubber", "max"))


def pause(page):
    """Returns the tick at which the world stands."""
    page.wait_for_selector("body[data-trial]")
    page.get_by_role("button", name="Pause").click()
    expect(page.locator("#world-state")).to_have_text("Paused")
    return still_tick(page)


def still_tick(page):
    """Waits for a poll that brings no frame."""
    tick = None
    while tick != (tick := newest_tick(page)):
        for _ in range(2):
            page.wait_for_event("requestfinished", lambda request: "/frames/" in request.url)
    return tick


def process_row(page, name):
    return page.locator("#processes tr", has_text=name)


def ask(address, path="/", method="GET", *, token=True, **headers):
    url = urlsplit(address)
    connection = http.client.HTTPConnection(url.netloc)
    connection.request(method, f"{path}?{url.query}" if token else path, headers=headers)
    with connection.getresponse() as response:
        response.read()
        return response.status


@pytest.mark.parametrize("mode", ["processes", "in-process"])
def test_pause_step_scroll_back_and_pace_change_no_digest(toy_muster, watch, mode):
    words = ["toy.toml", "toy.ticks=400", "toy.ragged=false", "trials=3", "radio.loss=0.3"]
    running = toy_muster.start("run", *words, "--mode", mode, "--watch", "--json")
    page = watch(address_of(running))
    tick = pause(page)
    page.click("#step")
    expect(page.locator("#clock")).to_have_text(f"Tick {tick + 1} of {tick + 1}")
    assert still_tick(page) == tick + 1

    page.click("#back")
    page.click("#step")
    expect(page.locator("#clock")).to_have_text(f"Tick {tick} of {tick + 2}")
    page.click("#follow")
    expect(page.locator("#clock")).to_have_text(f"Tick {tick + 2} of {tick + 2}")

    page.select_option("#pace", label="full speed")
    page.get_by_role("button", name="Resume").click()
    expect(page.locator("#world-state")).to_contain_text("Ended with distance")
    assert running.finish()["digest"] == toy_muster.in_process_digest(*words)
    page.keyboard.press("Home")
    expect(page.locator("#clock")).to_have_text("Tick 0 of 400")


@pytest.mark.parametrize("victim", ["ant_1", "coordinator"])
def test_a_kill_is_real_and_recorded(toy_muster, watch, tmp_path, victim):
    words = ["toy.toml", "toy.ticks=300", "toy.ragged=false", "trials=2", "policy=herd", *PATIENT]
    running = toy_muster.start("run", *words, "--watch", "--out", "run", "--record", 1, "--json")
    page = watch(address_of(running))
    pause(page)
    first = running.worker(victim)
    row = process_row(page, victim)
    expect(row).to_contain_text(re.compile(rf"{first.pid}\s*running"))

    row.get_by_role("button", name="Kill").click()
    eventually(lambda: is_gone(first))
    page.click("#step")
    expect(page.locator("#banner")).to_have_text(f"No answer: {victim}")
    assert running.find("--worker", victim) is None
    row.get_by_role("button", name="Let return").click()
    expect(row).to_contain_text(re.compile(rf"{running.worker(victim).pid}\s*running"))
    page.click("#step")
    expect(page.locator("#banner")).to_have_text("")

    page.select_option("#pace", label="full speed")
    page.get_by_role("button", name="Resume").click()
    expect(page.locator("#notice")).to_contain_text("Degraded")
    running.finish(code=3)
    assert list(pandas.read_csv(tmp_path / "run/trials.csv").status) == ["degraded"] * 2
    assert f"{victim} was killed from the live page" in (tmp_path / "run/faults.log").read_text()
    assert toy_muster.json("replay", "run", "--verify")["degraded"] == 1


def test_a_world_of_its_own_shows_who_has_not_joined(toy_muster, watch, tmp_path):
    endpoint = f"ipc://{tmp_path}/w"
    world = toy_muster.start("world", *ENDLESS, "agents=2", "--bind", endpoint, "--watch")
    address = address_of(world)
    page = watch(address)
    expect(page.locator("#world-state")).to_have_text("Waiting for the team")
    expect(process_row(page, "ant_1")).to_contain_text("no host")
    toy_muster.start("agent", "--connect", endpoint, "--count", 2, "--name", "<b>far</b>")
    expect(process_row(page, "ant_1")).to_contain_text(re.compile(r"<b>far</b> \d+\s*running"))
    expect(page.locator("#world-state")).to_have_text("Running")

    expect(page.get_by_role("button", name="Kill")).to_have_count(0)
    assert ask(address, "/kill/0", "POST") == 400
    world.process.terminate()
    expect(page.locator("#notice")).to_contain_text("interrupted")


def test_only_the_page_itself_is_served(toy_muster):
    running = toy_muster.start("run", *ENDLESS, *PATIENT, "--watch")
    address = address_of(running)
    url = urlsplit(address)
    listening = running.find("world").net_connections("tcp")
    assert [tuple(entry.laddr) for entry in listening] == [("127.0.0.1", url.port)]
    assert ask(address) == 200
    assert ask(address, Host="localhost:8000", Origin="http://localhost:8000") == 200
    for path, method in [("/", "GET"), ("/frames/0", "GET"), ("/kill/0", "POST")]:
        assert ask(address, path, method, token=False) == 403
        assert ask(address[:-1], path, method) == 403
        assert ask(address[:-1] + "0", path, method) == 403
        assert ask(address, path, method, Host=f"localhost.example:{url.port}") == 403
        assert ask(address, path, method, Origin="http://localhost:1") == 403
    assert ask(address, "/kill/0") == 404
    for path in ["/kill/99", "/kill/-1", "/kill", "/pace/nan", "/pace/-1", "/dance"]:
        assert ask(address, path, "POST") == 400


def test_browsers_that_stall_or_leave_hold_nothing_up(toy_muster):
    words = ["toy.toml", "toy.ticks=1000", "toy.ragged=false", "agents=20", "trials=1"]
    running = toy_muster.start("run", *words, "--mode", "in-process", "--watch", "--json")
    address = address_of(running)
    url = urlsplit(address)
    stalled = [socket.create_connection(("127.0.0.1", url.port)) for _ in range(100)]
    for connection in stalled[::2]:
        connection.send(
            f"GET /frames/0?{url.query} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode() * 50
        )
    assert ask(address, "/pause", "POST") == 200
    assert len(psutil.Process(running.process.pid).net_connections("tcp")) <= 33
    assert ask(address, "/pace/0", "POST") == 200
    assert running.finish()["digest"] == toy_muster.in_process_digest(*words)
    for connection in stalled:
        connection.close()


def test_a_port_that_is_taken_is_named(toy_muster):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        said = toy_muster("run", "toy.toml", "--watch", "--watch-port", port, code=2).stderr
    assert f"port {port}: Address already in use" in said
    assert "needs --watch" in toy_muster("run", "toy.toml", "--watch-port", 1, code=2).stderr
