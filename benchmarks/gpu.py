"""Epochs on a GPU, beside PyG on the same GPU and ours on that machine's CPU."""

from statistics import fmean, median

import torch

from benchmarks.neural import EPOCHS, Case, Sample, measure
from benchmarks.processes import OURS
from runner.catalogue import Table

CASES = [Case("han", "dblp", ("pyg",)), Case("gcn", "physics", ("pyg", "pyg-sparse"))]


def _sample(contestant: str, case: Case, seed: int, device: str) -> Sample:
    """Starting CUDA takes as long as hundreds of epochs, so only the process's time has it."""
    case = case._replace(settings=(*case.settings, f"device={device}"))
    whole = measure(contestant, case, seed, EPOCHS)
    if contestant != OURS:
        return whole  # a peer leaves out its first epoch
    first = measure(OURS, case, seed, 1).epoch_seconds
    return whole._replace(epoch_seconds=(whole.epoch_seconds * EPOCHS - first) / (EPOCHS - 1))


def compare(case: Case) -> Table:
    if not torch.cuda.is_available():
        return Table(case.name, ["skipped"], [["no GPU"]])
    contestants = [(OURS, "cuda"), *((peer, "cuda") for peer in case.peers), (OURS, "cpu")]
    samples = {}
    for contestant, device in contestants:
        samples[contestant, device] = [
            _sample(contestant, case, seed, device) for seed in case.seeds
        ]
    ours, rows = median(sample.epoch_seconds for sample in samples[OURS, "cuda"]), []
    for names, taken in samples.items():
        process, _, epoch, accuracy = zip(*taken, strict=True)
        times = f"{1000 * median(epoch):.2f}", f"{median(epoch) / ours:.1f}x"
        rows.append([*names, *times, f"{median(process):.1f}", f"{fmean(accuracy):.3f}"])
    header = ["", "device", "ms per epoch", "over ours", "process s", "accuracy"]
    return Table(f"{case.name} on {torch.cuda.get_device_name()}", header, rows)
