#!/usr/bin/env python3
"""A survey's sampler on a slow host: the real one, stopped for three quarters of the time."""

import os
import signal
import subprocess
import time

worker = os.readlink(f"/proc/{os.getppid()}/exe")
sampler = subprocess.Popen([worker, "helper", "survey"])
while sampler.poll() is None:
    sampler.send_signal(signal.SIGSTOP)
    time.sleep(0.003)
    sampler.send_signal(signal.SIGCONT)
    time.sleep(0.001)
