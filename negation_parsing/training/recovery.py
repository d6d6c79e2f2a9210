"""What `allennlp train --recover` needs to end, after a kill, where an unbroken run would."""

import random
import zipfile
from pathlib import Path
from typing import Any

import torch
from allennlp.common.file_utils import hardlink_or_copy
from allennlp.training import Checkpointer, TrainerCallback


@TrainerCallback.register("keep_random_state")
class KeepRandomState(TrainerCallback):
    """Saves the generators behind dropout and augmentation in each checkpoint."""

    def state_dict(self) -> dict[str, Any]:
        on_gpu = torch.cuda.get_rng_state_all() if torch.cuda.is_initialized() else []
        return {"python": random.getstate(), "cpu": torch.get_rng_state(), "cuda": on_gpu}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        random.setstate(state_dict["python"])
        torch.set_rng_state(state_dict["cpu"])
        if torch.cuda.is_available():
            torch.cuda.set_rng_state_all(state_dict["cuda"][: torch.cuda.device_count()])


@Checkpointer.register("kill_safe")
class KillSafeCheckpointer(Checkpointer):
    """Discards a half-written checkpoint, and keeps track of the best epoch's weights."""

    def load_checkpoint(self) -> Any:
        for place in self._find_all_checkpoints():
            pair = self._model_state_path(*place), self._training_state_path(*place)
            # torch writes a zip file, whose directory comes last.
            if not all(map(zipfile.is_zipfile, pair)):
                for file in pair:
                    Path(file).unlink(missing_ok=True)
        checkpoint = super().load_checkpoint()
        files = self.find_latest_checkpoint()
        if checkpoint is None or files is None:
            return None
        # AllenNLP writes best.th, and notes its name, only after the checkpoint.
        state = checkpoint.trainer_state
        best = Path(self._serialization_dir) / "best.th"
        validated = not state["batches_in_epoch_completed"] and "moving_average" not in state
        if validated and state["metric_tracker"]["is_best_so_far"]:
            best.unlink(missing_ok=True)
            hardlink_or_copy(files[0], best)
        state["best_model_filename"] = str(best) if best.exists() else None
        return checkpoint
