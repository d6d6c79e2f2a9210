"""Spreading a job's shards over Ray's workers."""

import json
import logging
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from negation_parsing.common.cores import usable_cores
from negation_parsing.errors import InputError
from negation_parsing.inference.bulk.job import Job
from negation_parsing.inference.bulk.shards import Shard

# Ray reads these when it is imported, and hands them to the processes that it starts.
LOCAL_ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Despite its name, this keeps Ray on the loopback address on any system.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    # Even without usage statistics, Ray asks cloud metadata services where it runs. A proxy
    # without a host fails each such request before it is sent.
    "http_proxy": "http://",
    "no_proxy": "localhost,127.0.0.1",
}
# Only the shards' places pass through Ray; workers read and write the files themselves.
_OBJECT_STORE_BYTES = 256 << 20
# A shard that kills this many workers would kill them all.
_ATTEMPTS = 5


class _Worker:
    """Loads the model once. A fault travels as text, since Ray would wrap it in a traceback."""

    def __init__(self, job: Job) -> None:
        self._job = job
        self._model: Any = None

    def __call__(self, row: dict[str, Any]) -> dict[str, Any]:
        shard = Shard(*json.loads(row["shard"]))
        try:
            self._model = self._model or self._job.load()
            failures = self._job.annotate(self._model, int(row["number"]), shard)
        except InputError as error:
            return {"failures": 0, "error": str(error.at(shard.location))}
        except (ImportError, OSError) as error:
            return {"failures": 0, "error": f"on a worker: {error}"}
        return {"failures": failures, "error": ""}


def run_shards(
    job: Job, shards: Mapping[int, Shard], address: str | None, workers: int | None, gpus: float
) -> Iterator[int]:
    """As each shard is done, its number of bad records."""
    with _ray(address, workers) as ray:
        count = _worker_count(ray.cluster_resources(), workers, gpus, may_grow=bool(address))
        rows = [{"number": number, "shard": json.dumps(shard)} for number, shard in shards.items()]
        results = ray.data.from_items(rows, override_num_blocks=len(rows)).map(
            _Worker,
            fn_constructor_args=(job,),
            compute=ray.data.ActorPoolStrategy(
                size=min(count, len(rows)), max_tasks_in_flight_per_actor=1
            ),
            num_cpus=1,
            num_gpus=gpus,
            max_task_retries=_ATTEMPTS - 1,
        )
        try:
            for result in results.iter_rows():
                if result["error"]:
                    raise InputError(result["error"])
                yield int(result["failures"])
        except ray.exceptions.RayError as error:
            cause = str(error).strip().rpartition("\n")[2][:300]
            raise InputError(
                f"the job broke off ({cause}); its finished parts are kept, so run this again",
                "Ray",
            ) from None


def _worker_count(
    resources: Mapping[str, float], asked: int | None, gpus: float, may_grow: bool
) -> int:
    """A cluster that scales itself may grow to the number asked for."""
    room = min(resources.get("CPU", 0), resources.get("GPU", 0) / gpus if gpus else float("inf"))
    if (asked or 1) > room and not (asked and may_grow):
        raise InputError(f"its cores and GPUs have room for {int(room)} such workers", "Ray")
    return asked or int(room)


@contextmanager
def _ray(address: str | None, workers: int | None) -> Iterator[Any]:
    if not address:
        os.environ.update(LOCAL_ENVIRONMENT)
    import ray
    import ray.data

    local = {
        "num_cpus": workers or usable_cores(),
        "include_dashboard": False,
        "object_store_memory": _OBJECT_STORE_BYTES,
    }
    try:
        ray.init(
            address or "local",
            logging_level=logging.ERROR,
            log_to_driver=False,
            **({} if address else local),
        )
    except (ConnectionError, RuntimeError, ValueError) as error:
        cause = str(error).partition("\n")[0][:300]
        raise InputError(f"Ray did not start ({cause})", address or "") from None
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
    ray.data.DataContext.get_current().enable_progress_bars = False
    try:
        yield ray
    finally:
        ray.shutdown()
