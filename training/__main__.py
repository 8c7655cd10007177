"""Rebuild the shipped weights: `python -m training`. Each network gets a process of its own."""

from __future__ import annotations

import argparse
from multiprocessing import Process
from pathlib import Path

import cv2
import torch

from training import train_finder, train_lookout, train_reader

_TRAINERS = {"finder": train_finder.train, "reader": train_reader.train, "lookout": train_lookout.train}


def _train_on_one_core(name: str, folder: Path, seed: int, effort: float) -> None:
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    _TRAINERS[name](folder / f"{name}.onnx", seed, effort)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--only", choices=_TRAINERS, help="train just this network")
    parser.add_argument("--out", type=Path, default=Path("build/models"), help="the folder for the ONNX files")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--effort", type=float, default=1, help="0.2 is a quick trial")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    names = [options.only] if options.only else list(_TRAINERS)
    runs = [
        Process(target=_train_on_one_core, args=(name, options.out, options.seed, options.effort)) for name in names
    ]
    for run in runs:
        run.start()
    for run in runs:
        run.join()
    raise SystemExit(any(run.exitcode for run in runs))


if __name__ == "__main__":
    main()
