"""Runs a command, and writes its time and peak memory to the file named first.

A child's peak starts at its parent's size, so the parent has to be as small as this one.
"""

import os
import sys
import time

if __name__ == "__main__":
    report, *command = sys.argv[1:]
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
    figures = time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    with open(report, "w", encoding="utf-8") as file:  # noqa: PTH123
        print(*figures, file=file)
    sys.exit(os.waitstatus_to_exitcode(status))
