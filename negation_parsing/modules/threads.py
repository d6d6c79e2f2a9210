"""Keeping torch's threads to the cores that the process really has."""

import os

import torch

from negation_parsing.common.cores import usable_cores


def limit_threads() -> None:
    """Limit torch's threads to the container's CPU quota, unless OMP_NUM_THREADS is set."""
    if os.environ.get("OMP_NUM_THREADS"):
        return
    # The workers of a distributed run share the cores.
    workers = int(os.environ.get("ALLENNLP_PROCS_PER_NODE", 1))
    limit = max(usable_cores() // workers, 1)
    if torch.get_num_threads() > limit:
        torch.set_num_threads(limit)
