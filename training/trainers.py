"""The networks that can be trained."""

from __future__ import annotations

from pathlib import Path

import cv2
import torch

from training import train_finder, train_lookout, train_reader
from training.plan import Plan

NETWORKS = ("finder", "reader", "lookout")


def train(name: str, folder: Path, plan: Plan) -> None:
    """Train one network into `folder`. This sets up the process for it, so give it one of its own."""
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    torch.manual_seed(plan.seed)
    torch.backends.cudnn.benchmark = True
    output = folder / f"{name}.onnx"
    if name == "lookout":
        train_lookout.train(output, plan)
    else:
        (train_finder if name == "finder" else train_reader).train(output, plan)
