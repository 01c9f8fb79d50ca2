"""Watching and signalling the processes of a run that a test started."""

import contextlib
import json
import subprocess
import threading
import time

import psutil


def eventually(probe, seconds=60):
    """The probe's first true value, for states that announce themselves by no event."""
    end = time.monotonic() + seconds
    while not (value := probe()):
        assert time.monotonic() < end, f"{probe} did not come true"
        time.sleep(0.005)
    return value


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Running:
    """A command in the background. Its standard error is read line by line, as events."""

    def __init__(self, command, **options):
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
        )
        self.log = ""
        self.reader = None

    def expect(self, text):
        """Reads up to the next line that holds the text, and returns that line."""
        for line in self.process.stderr:
            self.log += line
            if text in line:
                return line
        raise AssertionError(f"no line with {text!r} in:\n{self.log}")

    def read_log_in_background(self):
        """For a run that says more than a pipe holds."""
        self.reader = threading.Thread(target=self.read_log)
        self.reader.start()

    def read_log(self):
        self.log += self.process.stderr.read()

    def finish(self, code=0):
        if self.reader:
            self.reader.join()
        self.read_log()
        output = self.process.stdout.read()
        assert self.process.wait() == code, self.log
        return json.loads(output) if output.startswith("{") else output

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def find(self, *words):
        """The live descendant whose command line holds all the words, if there is one."""
        for process in self.descendants():
            with contextlib.suppress(psutil.Error):
                if set(words) <= set(process.cmdline()):
                    return process
        return None

    def worker(self, name):
        return eventually(lambda: self.find("--worker", name))

    def close(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
        self.process.stderr.close()
