"""Rebuild the shipped weights: `python -m training`. Each network gets a process of its own."""

from __future__ import annotations

import argparse
import math
import os
from multiprocessing import get_context
from pathlib import Path

import torch

from training.plan import Plan
from training.trainers import NETWORKS, train


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--only", choices=NETWORKS, nargs="+", default=NETWORKS, help="train just these")
    parser.add_argument("--out", type=Path, default=Path("build/models"), help="the folder for the weights")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--effort", type=float, default=1, help="0.2 is a quick trial")
    parser.add_argument("--minutes", type=float, default=math.inf, help="fit the finder and the reader into this time")
    parser.add_argument("--start", type=Path, help="carry on from the weights in this folder, such as models")
    parser.add_argument("--pace", type=float, default=1, help="scales the learning rate: about 0.3 with --start")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    renderers = max(1, (os.cpu_count() or 1) // len(options.only) - 1)
    plan = Plan(options.seed, options.effort, options.minutes, device, renderers, options.start, options.pace)
    runs = [get_context("spawn").Process(target=train, args=(name, options.out, plan)) for name in options.only]
    for run in runs:
        run.start()
    for run in runs:
        run.join()
    raise SystemExit(any(run.exitcode for run in runs))


if __name__ == "__main__":
    main()
