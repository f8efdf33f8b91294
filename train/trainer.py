"""The training loop, on a budget of minutes that adds up across interruptions.

Every process has one thread and works on rows of its own, because threads that wait for each other
stall on a busy machine. Helpers run at the lowest priority and hand their gradients to the main
process, which never waits for them.
"""

import multiprocessing
import os
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor

from train.linear import SCALE
from train.network import Network
from train.renderer import Renderer
from train.rows import Row, rows

PEAK_RATE = 1e-3
WARM_UP_STEPS = 30
ROWS_PER_STEP = 2
STALE_AFTER_STEPS = 6
CHECKPOINT_SECONDS = 180
EMPTY = -1


@dataclass(frozen=True)
class Settings:
    base: Path
    renderer: Path
    checkpoint: Path
    adapter: Path
    minutes: float
    helpers: int


class Mailbox:
    """Shared memory for a helper's gradients. A slot's stamp is the step it was computed at."""

    def __init__(self, size: int) -> None:
        self.gradients = torch.zeros(3, size).share_memory_()
        self.stamps = torch.full((3,), EMPTY).share_memory_()

    def post(self, gradient: Tensor, step: int) -> None:
        for slot, stamp in enumerate(self.stamps.tolist()):
            if stamp == EMPTY:
                self.gradients[slot] = gradient
                self.stamps[slot] = step
                return

    def collect(self, step: int) -> Iterator[Tensor]:
        for slot, stamp in enumerate(self.stamps.tolist()):
            if stamp != EMPTY:
                if step - stamp <= STALE_AFTER_STEPS:
                    yield self.gradients[slot].clone()
                self.stamps[slot] = EMPTY


def _rows(settings: Settings, seed: int) -> Iterator[Row]:
    return rows(Renderer(settings.renderer), settings.base / "tokenizer.json", seed)


def _help(settings: Settings, network: Network, adapter: Tensor, step: Tensor, mailbox: Mailbox, seed: int) -> None:
    os.nice(19)
    parent = os.getppid()
    for row in _rows(settings, seed):
        if os.getppid() != parent:
            return
        started_at = int(step)
        mailbox.post(network.gradient(adapter, row)[0], started_at)


def _save_adapter(network: Network, adapter: Tensor, path: Path) -> None:
    matrices = {
        name: (matrix * (SCALE if name.endswith(".up") else 1)).bfloat16()
        for name, matrix in network.matrices(adapter).items()
    }
    save_file(matrices, path)


def train(settings: Settings) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    network = Network(settings.base)
    adapter = network.new_adapter().share_memory_()
    optimiser = torch.optim.AdamW([adapter], betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    progress = {"seconds": 0.0, "steps": 0, "rows": 0}
    if settings.checkpoint.exists():
        saved = torch.load(settings.checkpoint)
        adapter.copy_(saved["adapter"])
        optimiser.load_state_dict(saved["optimiser"])
        progress = saved["progress"]

    def checkpoint() -> None:
        partial = settings.checkpoint.with_suffix(".partial")
        torch.save({"adapter": adapter, "optimiser": optimiser.state_dict(), "progress": progress}, partial)
        partial.replace(settings.checkpoint)
        _save_adapter(network, adapter, settings.checkpoint.with_suffix(".safetensors"))

    step = torch.tensor(int(progress["steps"])).share_memory_()
    seed = int(step) * (settings.helpers + 1)
    own_rows = _rows(settings, seed)
    mailboxes = [Mailbox(len(adapter)) for _ in range(settings.helpers)]
    for index, mailbox in enumerate(mailboxes, start=1):
        arguments = (settings, network, adapter, step, mailbox, seed + index)
        multiprocessing.get_context("fork").Process(target=_help, args=arguments, daemon=True).start()

    started = time.monotonic() - progress["seconds"]
    saved_at = time.monotonic()
    losses: list[float] = []
    while (remaining := 1 - progress["seconds"] / (60 * settings.minutes)) > 0:
        gradients: list[Tensor] = []
        while len(gradients) < ROWS_PER_STEP:
            gradient, loss = network.gradient(adapter, next(own_rows))
            losses.append(loss)
            gradients += [gradient, *(g for box in mailboxes for g in box.collect(int(step)))]
        adapter.grad = torch.stack(gradients).mean(0)
        torch.nn.utils.clip_grad_norm_(adapter, 1.0)
        step += 1
        optimiser.param_groups[0]["lr"] = PEAK_RATE * min(int(step) / WARM_UP_STEPS, 1, remaining / 0.8)
        optimiser.step()
        progress = {
            "seconds": time.monotonic() - started,
            "steps": int(step),
            "rows": progress["rows"] + len(gradients),
        }
        if int(step) % 10 == 0:
            print(
                f"minute {progress['seconds'] / 60:.1f} of {settings.minutes:g}: step {int(step)}, "
                f"{progress['rows']} rows, loss {sum(losses) / len(losses):.2f} a sentence",
                flush=True,
            )
            losses.clear()
        if time.monotonic() - saved_at > CHECKPOINT_SECONDS:
            checkpoint()
            saved_at = time.monotonic()
    checkpoint()
    _save_adapter(network, adapter, settings.adapter)
    print(f"wrote {settings.adapter}")
