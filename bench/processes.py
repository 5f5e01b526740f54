"""What the kernel tells of a running process."""

import re
from pathlib import Path


def megabytes_of(pid: int, field: str) -> float:
    """`VmRSS` is its memory now, and `VmHWM` its peak."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.findall(rf"{field}:\s+(\d+)", status)[0]) * 1024 / 1e6
