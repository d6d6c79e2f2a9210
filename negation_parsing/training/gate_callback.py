"""Learning, from the training data, the gate that an export will use."""

from typing import Any

import torch
from allennlp.common.util import is_distributed
from allennlp.training import TrainerCallback

from negation_parsing.decoding.gate import Gate, learn_gate, write_gate
from negation_parsing.models import bundle


@TrainerCallback.register("learn_gate")
class LearnGate(TrainerCallback):
    """Learns the gate, adds it to any that `start_from` had, and writes it to the bundle."""

    def on_start(self, trainer: Any, is_primary: bool = True, **kwargs: Any) -> None:
        super().on_start(trainer, is_primary, **kwargs)
        model = trainer.model
        # Without a gate to add to, the new one would lack the cues that the model knew before.
        if getattr(model, "gate", None) is None:
            return
        instances = trainer.data_loader.iter_instances()
        sentences = (instance["sentences"].metadata for instance in instances)
        learned = learn_gate(sentences, model.phenomena, model.language)
        shares = [learned]
        if is_distributed():
            shares = [Gate()] * torch.distributed.get_world_size()
            torch.distributed.all_gather_object(shares, learned)
        for share in shares:
            model.gate |= share
        if is_primary:
            write_gate(model.gate, bundle.folder_in(self.serialization_dir))
