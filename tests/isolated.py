"""A network with loopback alone, where the system allows one."""

import ctypes
import fcntl
import os
import socket
import struct
from contextlib import contextmanager

NEW_NETWORK, SET_FLAGS, UP = 0x40000000, 0x8914, 0x41


@contextmanager
def loopback_only():
    """For this thread, and for the threads and processes that it starts."""
    system = ctypes.CDLL(None)
    usual = os.open("/proc/thread-self/ns/net", os.O_RDONLY) if hasattr(system, "unshare") else None
    if usual is None or system.unshare(NEW_NETWORK) != 0:
        yield
        return
    try:
        with socket.socket() as any_socket:
            fcntl.ioctl(any_socket, SET_FLAGS, struct.pack("16sH14x", b"lo", UP))
        yield
    finally:
        system.setns(usual, NEW_NETWORK)
        os.close(usual)
