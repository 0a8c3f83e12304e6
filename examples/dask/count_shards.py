"""Counts a puzzle's solutions in shards on a Dask cluster, and resumes an interrupted count."""

from __future__ import annotations

import argparse
import asyncio
import json
import logging
import os
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from pathlib import Path

from distributed import Client, KilledWorker, LocalCluster, as_completed
from distributed.comm.core import CommClosedError

# Dask repeats the shard of a worker that dies. These retries are for an engine that dies alone.
RETRIES = 2


class CountError(Exception):
    """The count cannot go on."""


def run_engine(engine: str, arguments: list[str], stdin: bytes = b"") -> bytes:
    """What the engine prints. Exit 1 is a proved count of zero, and so no failure."""
    done = subprocess.run([engine, *arguments], input=stdin, capture_output=True, check=False)
    if done.returncode not in (0, 1):
        said = (done.stderr or done.stdout).decode(errors="replace").strip()
        raise CountError(f"`engine {arguments[0]}` exited {done.returncode}: {said}")
    return done.stdout


def count_shard(engine: str, model: bytes, part: int, parts: int, memory: str | None) -> bytes:
    """Runs on a worker, which gets the model from the driver and so needs no shared disk."""
    flags = ["--shard", f"{part}/{parts}", "--threads", "1", "--json"]
    if memory is not None:
        flags.append(f"--memory-limit={memory}")
    return run_engine(engine, ["count", "-", "--format", "json", *flags], model)


def keep(path: Path, content: bytes) -> None:
    """Writes a file whole or not at all, so that one that exists can be trusted."""
    draft = path.with_suffix(".draft")
    with draft.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def is_finished(path: Path) -> bool:
    try:
        return "count" in json.loads(path.read_bytes())
    except (OSError, ValueError):
        return False


def claim(folder: Path, model: bytes) -> None:
    """Ties the folder to one model: another's shards would merge well, into the wrong count."""
    folder.mkdir(parents=True, exist_ok=True)
    kept = folder / "model.json"
    if not kept.exists() and not any(folder.glob("shard-*.json")):
        keep(kept, model)
    if not kept.exists() or kept.read_bytes() != model:
        raise CountError(f"{folder} holds the shards of another model; name another --folder")


def connect(arguments: argparse.Namespace, stack: ExitStack) -> Client:
    if arguments.address:
        # Only the client runs here. Its faults reach us as exceptions, but its thread may log them
        # first, with tracebacks.
        logging.disable()
    address: str | LocalCluster = arguments.address or stack.enter_context(
        LocalCluster(
            n_workers=arguments.workers,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
        )
    )
    client: Client = stack.enter_context(Client(address))
    return client


@contextmanager
def watching_the_scheduler(folder: Path) -> Iterator[None]:
    """Dask cancels every shard that is not in hand when it loses its scheduler."""
    try:
        yield
    except (CancelledError, asyncio.CancelledError, CommClosedError) as error:
        cause = "the scheduler is gone, or has cancelled the shards"
        raise CountError(f"{cause}; the same command resumes from {folder}") from error


def show_progress(done: int, parts: int) -> None:
    end = "\r" if sys.stderr.isatty() and done < parts else "\n"
    print(f"{done} of {parts} shards done", end=end, file=sys.stderr, flush=True)


def count_missing(arguments: argparse.Namespace, model: bytes, missing: dict[int, Path]) -> None:
    parts: int = arguments.shards
    with ExitStack() as stack:
        client = connect(arguments, stack)
        stack.enter_context(watching_the_scheduler(arguments.folder))
        futures = client.map(
            lambda part: count_shard(arguments.engine, model, part, parts, arguments.memory_limit),
            list(missing),
            pure=False,
            retries=RETRIES,
        )
        paths = dict(zip(futures, missing.values(), strict=True))
        for future in as_completed(futures):
            # Dropping the future keeps Dask from counting it again if its worker dies.
            keep(paths.pop(future), future.result())
            future.release()
            show_progress(parts - len(paths), parts)


def count(arguments: argparse.Namespace) -> str:
    """The merged result, as the engine prints it."""
    settings = [f"-D{setting}" for setting in arguments.settings]
    export = ["export", "--to", "json", "--json", *settings, "--", arguments.model]
    model = run_engine(arguments.engine, export)
    claim(arguments.folder, model)
    parts: int = arguments.shards
    paths = {k: arguments.folder / f"shard-{k}-of-{parts}.json" for k in range(1, parts + 1)}
    missing = {part: path for part, path in paths.items() if not is_finished(path)}
    show_progress(parts - len(missing), parts)
    if missing:
        count_missing(arguments, model, missing)
    results = b"".join(path.read_bytes() for path in paths.values())
    merge = ["merge", "-", *(["--json"] if arguments.json else [])]
    return run_engine(arguments.engine, merge, results).decode()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("model", help="a puzzle file, in any format")
    add("-D", dest="settings", action="append", default=[], metavar="KEY=VALUE", help="set a field")
    add("--shards", type=int, default=256, help="the number of shards (default: %(default)s)")
    add("--folder", type=Path, default="shards", help="for finished shards (default: %(default)s)")
    add("--address", help="the scheduler of a running cluster (default: start a local one)")
    add("--workers", type=int, help="the size of the local cluster (default: one a core)")
    add("--memory-limit", metavar="SIZE", help="for each shard (default: half of its machine's)")
    add("--engine", default="engine", help="the program, here and on every worker")
    add("--json", action="store_true", help="print the result as JSON")
    arguments = parser.parse_args()
    if arguments.shards < 1:
        parser.error("--shards must be at least 1")
    if os.sep in arguments.engine:
        # A worker may run in another directory.
        arguments.engine = os.path.abspath(arguments.engine)
    return arguments


def main() -> int:
    arguments = parse_arguments()
    try:
        print(count(arguments), end="")
    except (CountError, KilledWorker, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print(f"\ninterrupted; the same command resumes from {arguments.folder}", file=sys.stderr)
        return 3
    return 0


if __name__ == "__main__":
    sys.exit(main())
