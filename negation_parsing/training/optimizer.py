"""AdamW in one kernel."""

from typing import Any

import torch
from allennlp.training.optimizers import Optimizer, make_parameter_groups


@Optimizer.register("fused_adamw")
class FusedAdamW(Optimizer, torch.optim.AdamW):
    """AllenNLP's `adamw`, fused on a torch that can do so on a CPU."""

    def __init__(
        self,
        model_parameters: list[tuple[str, torch.nn.Parameter]],
        parameter_groups: list[tuple[list[str], dict[str, Any]]] = None,  # type: ignore[assignment]
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0.01,
    ) -> None:
        # A distributed run prefixes each name, which would defeat a pattern that begins with ^.
        weights = [(name.removeprefix("module."), weight) for name, weight in model_parameters]
        fused = {"fused": True} if torch.__version__ >= "2.4" else {}
        super().__init__(
            params=make_parameter_groups(weights, parameter_groups),
            lr=lr,
            betas=betas,
            eps=eps,
            weight_decay=weight_decay,
            **fused,
        )
