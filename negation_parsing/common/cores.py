"""How many threads or workers are worth starting."""

import math
import os
from pathlib import Path

_CGROUP = Path("/sys/fs/cgroup")
# Between them, each version's files hold a quota and the period that it is for.
_QUOTA_FILES = (("cpu.max",), ("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"))


def usable_cores(cgroup: Path = _CGROUP) -> int:
    """The cores that this process may run on, or its container's CPU quota if that is less."""
    if hasattr(os, "sched_getaffinity"):
        cores = len(os.sched_getaffinity(0))
    else:
        cores = os.cpu_count() or 1
    for names in _QUOTA_FILES:
        try:
            quota, period = " ".join((cgroup / name).read_text("ascii") for name in names).split()
        except OSError:
            continue
        # Without a limit, the quota is "max" or -1.
        if quota.isdecimal():
            cores = min(cores, math.ceil(int(quota) / int(period)))
    return cores


def thread_count() -> int:
    """OMP_NUM_THREADS if it is set, as for torch, and otherwise the usable cores."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return (int(asked) if asked.isdecimal() else 0) or usable_cores()
