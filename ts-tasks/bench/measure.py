"""Runs a command, and prints its wall time, CPU time and peak memory as JSON."""

import json
import resource
import subprocess
import sys
import time

started: float = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
seconds: float = time.perf_counter() - started
usage: resource.struct_rusage = resource.getrusage(resource.RUSAGE_CHILDREN)
peak_bytes: int = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
cpu_seconds: float = usage.ru_utime + usage.ru_stime
print(json.dumps({"seconds": seconds, "cpuSeconds": cpu_seconds, "peakBytes": peak_bytes}))
