"""A warm-up that fits the length of the run."""

import torch
from allennlp.common.checks import ConfigurationError
from allennlp.training.learning_rate_schedulers import LearningRateScheduler, LinearWithWarmup


@LearningRateScheduler.register("linear_with_warmup_share")
class LinearWithWarmupShare(LinearWithWarmup):
    """The rate rises from zero, and then falls to zero at the last step.

    # Parameters

    warmup_share : the share of all steps in which the rate rises.
    warmup_steps : a number of steps, to use instead of the share.
    """

    def __init__(
        self,
        optimizer: torch.optim.Optimizer,
        num_epochs: int,
        num_steps_per_epoch: int,
        warmup_share: float = 0.1,
        warmup_steps: int = None,  # type: ignore[assignment]
        last_epoch: int = -1,
    ) -> None:
        if not 0 <= warmup_share < 1:
            raise ConfigurationError(f"warmup_share must be in [0, 1), not {warmup_share}")
        if warmup_steps is None:
            # The base class explains why a loader of unknown length will not do.
            warmup_steps = int(warmup_share * num_epochs * (num_steps_per_epoch or 0))
        super().__init__(optimizer, num_epochs, num_steps_per_epoch, warmup_steps, last_epoch)
