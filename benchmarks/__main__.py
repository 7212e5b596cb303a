"""`make bench`: each figure with its target. Exits 1 where one is missed."""

import argparse
import asyncio
import sys

from benchmarks import loop, starts, throughput

PARTS = {"loop": (loop.measure, 3), "throughput": (throughput.measure, 2), "starts": (starts.measure, 5)}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("--only", choices=PARTS)
parser.add_argument("--repeats", type=int, help="by default 3, 2 and 5, for the three parts")
options = parser.parse_args()

met = []
for name in [options.only] if options.only else PARTS:
    measure, repeats = PARTS[name]
    met += asyncio.run(measure(options.repeats or repeats))
    print(flush=True)
print(f"{sum(met)} of {len(met)} targets are met.")
sys.exit(not all(met))
