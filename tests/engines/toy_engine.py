"""An engine for testing the scheduler and its real worker processes."""

import os
import time
from pathlib import Path


class Toy:
    def __init__(self, fault=None):
        if fault:
            raise OSError(fault)
        self.steps_taken = 0

    def count(self, to):
        for number in range(to):
            self.steps_taken += 1
            yield number
        return "counted"

    def report(self):
        return self.steps_taken, os.getpid(), os.nice(0)

    def fail(self):
        raise ValueError("no good")

    def hang(self):
        time.sleep(60)

    def crash(self, unless_exists=None):
        if unless_exists and Path(unless_exists).exists():
            return "survived"
        if unless_exists:
            Path(unless_exists).touch()
        os._exit(9)
