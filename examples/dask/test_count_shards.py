"""Runs the driver on loopback. ENGINE names the binary."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

DRIVER = Path(__file__).with_name("count_shards.py")
PATIENCE_SECONDS = 180
SHARDS = 16
TOTAL = "14200\n"

# Stands in for the engine and logs each shard. A `doomed` worker finishes one shard and hangs in
# its second, and a `survivor` waits until then, so the kill always falls in the middle of a shard.
WRAPPER = """#!/bin/sh
cd "$(dirname "$0")"
[ "$1" = count ] && echo "$6" >> started
case "$ROLE" in
doomed) mkdir begun 2> /dev/null || { echo "$6" > hung; sleep 600; } ;;
survivor) until [ -s hung ]; do sleep 0.05; done ;;
esac
exec "$ENGINE" "$@"
"""


class DriverTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "queens.json").write_text('{"puzzle": "queens", "size": 12}')
        wrapper = self.folder / "engine"
        wrapper.write_text(WRAPPER)
        wrapper.chmod(0o755)

    def start(self, *arguments: str, role: str = "") -> subprocess.Popen[str]:
        """Starts Python in a process group of its own, which ends with the test."""
        engine = os.path.abspath(os.environ["ENGINE"])
        process = subprocess.Popen(
            [sys.executable, *arguments],
            cwd=self.folder,
            env={**os.environ, "ENGINE": engine, "ROLE": role, "TMPDIR": str(self.folder)},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        self.addCleanup(kill, process)
        return process

    def start_driver(self, *flags: str) -> subprocess.Popen[str]:
        common = ["queens.json", "--engine", "./engine", "--shards", str(SHARDS)]
        return self.start(str(DRIVER), *common, *flags)

    def start_dask(self, *arguments: str, role: str = "") -> subprocess.Popen[str]:
        loopback = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]
        return self.start("-m", "dask", *arguments, *loopback, role=role)

    def start_scheduler(self) -> tuple[subprocess.Popen[str], str]:
        """The scheduler, and its address."""
        process = self.start_dask("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        info = json.loads(self.wait_for("scheduler.json", lambda text: text.endswith("}")))
        return process, info["address"]

    def wait_for(self, name: str, is_whole: Callable[[str], bool]) -> str:
        deadline, path = time.monotonic() + PATIENCE_SECONDS, self.folder / name
        while not (path.exists() and is_whole(path.read_text().strip())):
            self.assertLess(time.monotonic(), deadline, f"{name} never appeared")
            time.sleep(0.05)
        return path.read_text().strip()

    def started(self) -> Counter[str]:
        """How often each shard was begun since the last call."""
        log = self.folder / "started"
        shards = Counter(log.read_text().split())
        log.write_text("")
        return shards

    def assert_counts(self, driver: subprocess.Popen[str]) -> None:
        out, err = driver.communicate(timeout=PATIENCE_SECONDS)
        self.assertEqual((driver.returncode, out), (0, TOTAL), err)
        self.assertIn(f"{SHARDS} of {SHARDS} shards done", err)

    def test_the_total_is_exact_when_a_worker_is_killed_in_a_shard(self) -> None:
        _, address = self.start_scheduler()
        worker = ["worker", address, "--nthreads", "1", "--no-nanny"]
        doomed = self.start_dask(*worker, role="doomed")
        self.start_dask(*worker, role="survivor")
        driver = self.start_driver("--address", address)
        lost = self.wait_for("hung", bool)
        kill(doomed)
        self.assert_counts(driver)
        self.assertEqual(self.started()[lost], 2)

    def assert_fails_when_the_scheduler_gets(self, ending: signal.Signals) -> None:
        scheduler, address = self.start_scheduler()
        self.start_dask("worker", address, "--nthreads", "1", "--no-nanny", role="doomed")
        driver = self.start_driver("--address", address)
        self.wait_for("hung", bool)
        scheduler.send_signal(ending)
        out, err = driver.communicate(timeout=PATIENCE_SECONDS)
        self.assertEqual((driver.returncode, out), (2, ""), err)
        progress = rf"(\d+ of {SHARDS} shards done\n)+"
        self.assertRegex(err, rf"^{progress}error: the scheduler is gone.* resumes from shards\n$")

    def test_a_killed_scheduler_ends_the_driver_with_a_message(self) -> None:
        self.assert_fails_when_the_scheduler_gets(signal.SIGKILL)

    def test_a_scheduler_that_shuts_down_ends_the_driver_with_a_message(self) -> None:
        self.assert_fails_when_the_scheduler_gets(signal.SIGTERM)

    def test_the_memory_limit_reaches_each_shard(self) -> None:
        driver = self.start_driver("--workers", "1", "--memory-limit", "plenty")
        out, err = driver.communicate(timeout=PATIENCE_SECONDS)
        self.assertEqual((driver.returncode, out), (2, ""), err)
        self.assertRegex(err, r"error: `engine count` exited 2: .*plenty")

    def test_a_local_count_resumes_with_only_the_missing_shards_of_its_own_model(self) -> None:
        self.assert_counts(self.start_driver("--workers", "2"))
        self.assertEqual(len(self.started()), SHARDS)

        (self.folder / "shards" / f"shard-3-of-{SHARDS}.json").unlink()
        (self.folder / "shards" / f"shard-5-of-{SHARDS}.json").write_text('{"puzzle":"qu')
        self.assert_counts(self.start_driver("--workers", "1"))
        self.assertEqual(sorted(self.started().elements()), [f"3/{SHARDS}", f"5/{SHARDS}"])

        other = self.start_driver("-D", "size=8")
        out, err = other.communicate(timeout=PATIENCE_SECONDS)
        self.assertEqual((other.returncode, out), (2, ""))
        self.assertIn("another model", err)


def kill(process: subprocess.Popen[str]) -> None:
    if process.returncode is None:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()


if __name__ == "__main__":
    unittest.main()
