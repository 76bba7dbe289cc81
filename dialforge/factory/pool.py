"""Local worker processes. They are spawned, not forked, and never outlive their parent."""

import ctypes
import gc
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar

from dialforge.engines.devices import Device
from dialforge.errors import DialforgeError

T = TypeVar("T")
Notify = Callable[[Any], None]
_LOG_TAIL_LINES = 15
_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")


class Seat(NamedTuple):
    device: Device = Device()
    cores: tuple[int, ...] = ()  # empty: any


class Work(Protocol):
    """It is pickled to each worker, which starts it once and then calls the result for task after task."""

    def start(self, device: Device, notify: Notify) -> Callable[[Any], Any]: ...


def run_tasks(work: Work, tasks: Iterable[Any], seats: list[Seat], on_notice: Notify) -> Generator[Any, None, None]:
    """Results in the order that they finish. Closing the iterator stops the workers."""
    queue = deque(tasks)
    with ExitStack() as stack:
        scratch = Path(
            stack.enter_context(tempfile.TemporaryDirectory(prefix="dialforge-", ignore_cleanup_errors=True))
        )
        busy: dict[Any, _Worker] = {}
        for number, seat in enumerate(seats[: len(queue)]):
            worker = _Worker(seat, scratch / f"worker-{number}.log")
            stack.callback(worker.stop)
            busy[worker.pipe] = worker
        for worker in busy.values():
            worker.send(work)
            worker.send(queue.popleft())
        while busy:
            for pipe in wait(list(busy)):
                kind, content = busy[pipe].receive()
                if kind == "notice":
                    on_notice(content)
                    continue
                if queue:
                    busy[pipe].send(queue.popleft())
                else:
                    del busy[pipe]
                yield content


@dataclass(frozen=True)
class _Call:
    function: Callable[[], Any]

    def start(self, device: Device, notify: Notify) -> Callable[[Any], Any]:
        return lambda _: self.function()


def call_in_child(function: Callable[[], T]) -> T:
    result: T
    (result,) = run_tasks(_Call(function), [None], [Seat()], lambda _: None)
    return result


class _Worker:
    def __init__(self, seat: Seat, log: Path) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, far_end = context.Pipe()
        self._log = log
        self._process = context.Process(target=_serve, args=(far_end, seat, log), daemon=True)
        self._process.start()
        far_end.close()

    def send(self, message: object) -> None:
        # A worker that has died is reported, with its log, by the next receive.
        with suppress(OSError):
            self.pipe.send(message)

    def receive(self) -> tuple[str, Any]:
        try:
            kind, content = self.pipe.recv()
        except (EOFError, OSError):
            self._process.join(5)
            code = self._process.exitcode or 0
            how = f"on {signal.Signals(-code).name}" if code < 0 else f"with status {code}"
            hint = " It may have run out of memory: try fewer --workers." if how == "on SIGKILL" else ""
            raise DialforgeError(f"A worker stopped {how}.{hint}{self._log_tail()}") from None
        if kind == "error":
            raise content
        if kind == "bug":
            raise DialforgeError(f"A worker failed with {content}.{self._log_tail()}")
        return kind, content

    def _log_tail(self) -> str:
        lines = self._log.read_text(errors="replace").splitlines()[-_LOG_TAIL_LINES:] if self._log.exists() else []
        return "".join(f"\n  {line}" for line in ["Its log ends:", *lines]) if lines else ""

    def stop(self) -> None:
        # Blender can crash or hang in its exit handlers, and a worker holds nothing that needs them.
        self._process.kill()
        self._process.join()
        self.pipe.close()


def _serve(pipe: Connection, seat: Seat, log: Path) -> None:
    _settle(seat, log)
    try:
        # The work comes through the pipe, so that its libraries load after the thread limits are set.
        do = pipe.recv().start(seat.device, lambda notice: pipe.send(("notice", notice)))
        # Rows are thousands of small objects, and the collector would keep walking the libraries between them.
        gc.freeze()
        gc.set_threshold(50_000)
        while True:
            pipe.send(("result", do(pipe.recv())))
    except DialforgeError as error:
        pipe.send(("error", error))
    except EOFError:
        pass
    except OSError as error:
        pipe.send(("error", DialforgeError(f"A worker could not read or write: {error}. Free space or check access.")))
    except Exception as error:
        traceback.print_exc()
        sys.stderr.flush()
        pipe.send(("bug", repr(error)))
    os._exit(1)


def _settle(seat: Seat, log: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    if seat.cores and hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, seat.cores)
    os.environ.update(dict.fromkeys(_THREAD_VARIABLES, "1"))
    keep_freed_memory()
    # Blender's temporary folders then go when the parent's does.
    os.environ["TMPDIR"] = tempfile.tempdir = str(log.parent)
    descriptor = os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    for stream in (1, 2):
        os.dup2(descriptor, stream)


def keep_freed_memory() -> None:
    """Have glibc reuse a frame's buffers, rather than give them back and fault them in again for the next."""
    trim_threshold, mmap_threshold = -1, -3
    with suppress(AttributeError, OSError, TypeError):
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(mmap_threshold, 32 << 20)
        mallopt(trim_threshold, 128 << 20)


def _die_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
