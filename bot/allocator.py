"""Keeping a long-running bot's resident memory near what it uses. Only glibc needs telling."""

import ctypes
import platform

_M_ARENA_MAX = -8
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def share_one_heap() -> None:
    """Otherwise each thread keeps for itself whatever it once needed to load a model."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def return_freed_memory() -> None:
    if _GLIBC:
        _GLIBC.malloc_trim(0)
