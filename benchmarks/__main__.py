"""`make bench`: each figure with its target. Exits 1 where one is missed."""

import argparse
import asyncio
import sys

from benchmarks import loop, starts, throughput

PARTS = {"loop": loop.measure, "throughput": throughput.measure, "starts": starts.measure}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("--only", choices=PARTS)
parser.add_argument("--repeats", type=int, default=3)
options = parser.parse_args()

met = []
for name in [options.only] if options.only else PARTS:
    met += asyncio.run(PARTS[name](options.repeats))
    print(flush=True)
print(f"{sum(met)} of {len(met)} targets are met.")
sys.exit(not all(met))
