"""Workers that come and go, local or on a cluster. A task whose worker is lost goes to another, a few times."""

import pickle
import threading
from abc import ABC, abstractmethod
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Protocol

from dialforge.factory.worker import Message, Work

TRIES = 3
# A node that leaves is no fault of the task's, unless the task is what brings it down.
_TRIES_WITH_LOST_NODES = 10
_POLL_S = 0.25


class NodeLostError(Exception):
    """A worker went with its node."""


class Hand(Protocol):
    """A worker, wherever it runs."""

    def send(self, pickled: bytes) -> None: ...

    def receive(self, timeout: float) -> list[Message]: ...

    def take(self, name: str, offset: int) -> bytes: ...

    def stop(self) -> None: ...


class Agency(Protocol):
    """Where workers come from."""

    def room(self) -> int:
        """How many may be asked for at present."""

    def hire(self, is_wanted: Callable[[], bool]) -> Hand | None:
        """Waits for one, as long as it is wanted."""


class Duty(ABC):
    """One task, and what the run does about it in its worker's thread."""

    @abstractmethod
    def order(self) -> object:
        """What the worker is sent."""

    @abstractmethod
    def finish(self, result: Any, hand: Hand) -> None: ...

    @abstractmethod
    def abandon(self, reason: str, is_final: bool, is_suspect: bool) -> None:
        """Its worker is lost, and it may be to blame. After the final try, this raises."""

    def hear(self, message: Any) -> Any:
        """A notice, or a request, whose answer it returns."""
        return None


class Crew:
    def __init__(self, work: Work, agency: Agency, keeps_idle: bool = False) -> None:
        """`keeps_idle` is for tasks that come one by one. Otherwise a worker with nothing left to do goes."""
        self._work, self._agency, self._keeps_idle = pickle.dumps(work), agency, keeps_idle
        self._change = threading.Condition()
        self._waiting: deque[Duty] = deque()
        self._threads: set[threading.Thread] = set()
        self._faults: Counter[tuple[Duty, bool]] = Counter()
        self._is_closed, self._error = False, list[BaseException]()
        self.unfinished = self.hired = self.most_hired = 0

    def submit(self, duty: Duty) -> None:
        with self._change:
            self._waiting.append(duty)
            self.unfinished += 1
            self._change.notify_all()

    def hurry(self, duty: Duty) -> None:
        with self._change, suppress(ValueError):
            self._waiting.remove(duty)
            self._waiting.appendleft(duty)

    def tend(self) -> None:
        """Call it often, from the run's own thread. It raises what a worker's thread could not get over."""
        if self._error:
            raise self._error[0]
        self._threads = {thread for thread in self._threads if thread.is_alive()}
        for _ in range(min(len(self._waiting), min(self._agency.room(), self.unfinished) - len(self._threads))):
            self._threads.add(thread := threading.Thread(target=self._employ, daemon=True))
            thread.start()

    def close(self) -> None:
        with self._change:
            self._is_closed = True
            self._change.notify_all()
        for thread in self._threads:
            thread.join()

    def _employ(self) -> None:
        try:
            if hand := self._agency.hire(lambda: not self._is_closed and (self._keeps_idle or bool(self._waiting))):
                with self._employed(hand):
                    hand.send(self._work)
                    while (duty := self._next()) and self._see_through(duty, hand):
                        pass
        except NodeLostError:
            pass
        except BaseException as error:
            self._error.append(error)

    @contextmanager
    def _employed(self, hand: Hand) -> Iterator[None]:
        with self._change:
            self.hired += 1
            self.most_hired = max(self.most_hired, self.hired)
        try:
            yield
        finally:
            hand.stop()
            with self._change:
                self.hired -= 1

    def _next(self) -> Duty | None:
        with self._change:
            self._change.wait_for(lambda: self._waiting or self._is_closed or not self._keeps_idle)
            return self._waiting.popleft() if self._waiting and not self._is_closed else None

    def _see_through(self, duty: Duty, hand: Hand) -> bool:
        """Whether the worker can go on."""
        try:
            hand.send(pickle.dumps(duty.order()))
        except NodeLostError:
            # It was lost while idle, which costs the task no try: one node may have had dozens.
            self._put_back(duty)
            return False
        try:
            while not self._is_closed:
                for message in hand.receive(_POLL_S):
                    if message.kind == "notice":
                        duty.hear(message.opened())
                    elif message.kind == "request":
                        hand.send(pickle.dumps(duty.hear(message.opened())))
                    elif message.kind == "result":
                        duty.finish(message.opened(), hand)
                        with self._change:
                            self.unfinished -= 1
                        return True
                    elif message.kind == "error":
                        raise message.opened()
                    else:
                        self._try_again(duty, message.opened(), with_node=False)
                        return False
        except NodeLostError as error:
            self._try_again(duty, str(error), with_node=True)
        return False

    def _try_again(self, duty: Duty, reason: str, with_node: bool) -> None:
        self._faults[duty, with_node] += 1
        faults = self._faults[duty, with_node]
        duty.abandon(reason, faults >= (_TRIES_WITH_LOST_NODES if with_node else TRIES), faults > with_node)
        self._put_back(duty)

    def _put_back(self, duty: Duty) -> None:
        with self._change:
            self._waiting.appendleft(duty)
            self._change.notify_all()
