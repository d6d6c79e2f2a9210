"""Spreading a job's shards over Ray's workers."""

import logging
import os
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from negation_parsing.common.cores import usable_cores
from negation_parsing.errors import InputError
from negation_parsing.inference.bulk.job import Job
from negation_parsing.inference.bulk.shards import Shard
from negation_parsing.inference.model_interface import DocumentModel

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
# A worker process loads its job's model, and compiles its terms, once.
_loaded: dict[Path, tuple[Job, DocumentModel]] = {}


def _annotate(job: Job, number: int, shard: Shard) -> Counter[str] | InputError:
    """Write one part on a worker. An error is returned, since Ray would wrap it in a traceback."""
    try:
        if job.output not in _loaded:
            _loaded[job.output] = job, job.load()
        job, model = _loaded[job.output]
        return job.annotate(model, number, shard)
    except InputError as error:
        return error.at(shard.location)
    except (ImportError, OSError) as error:
        return InputError(f"on a worker: {error}")


def run_shards(
    job: Job, shards: Mapping[int, Shard], address: str | None, workers: int | None, gpus: float
) -> Iterator[Counter[str]]:
    """Annotate the shards, and yield for each, as it is done, the counts of what got no answer."""
    with _ray(address, workers) as ray:
        count = _worker_count(ray.cluster_resources(), workers, gpus, may_grow=bool(address))
        # Without `max_calls`, Ray would end a worker that has a GPU after each shard.
        task = ray.remote(num_cpus=1, num_gpus=gpus, max_retries=_ATTEMPTS - 1, max_calls=0)(
            _annotate
        )
        # A long list of terms is sent once.
        stored_job = ray.put(job)
        waiting = (task.remote(stored_job, number, shard) for number, shard in shards.items())
        running = list(islice(waiting, count))
        try:
            while running:
                done, running = ray.wait(running)
                outcome = ray.get(done[0])
                if isinstance(outcome, InputError):
                    raise outcome
                running += islice(waiting, 1)
                yield outcome
        except ray.exceptions.RayError as error:
            # Its message may quote a record.
            cause = type(getattr(error, "cause", error)).__name__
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
    try:
        yield ray
    finally:
        ray.shutdown()
