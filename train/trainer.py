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
from safetensors.torch import load_file, save_file
from torch import Tensor

from train.linear import SCALE
from train.network import Network
from train.renderer import Renderer
from train.rows import Curriculum

PEAK_RATE = 1e-3
WARM_UP_STEPS = 15
ROWS_PER_STEP = 2
STALE_AFTER_STEPS = 6
CHECKPOINT_SECONDS = 120
EMPTY = -1


@dataclass(frozen=True)
class Settings:
    base: Path
    renderer: Path
    checkpoint: Path
    adapter: Path
    minutes: float
    helpers: int
    start: Path | None  # an adapter to go on from, where there is no checkpoint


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


class Learner:
    """What every process needs to turn rows into gradients."""

    def __init__(self, settings: Settings) -> None:
        self.renderer = settings.renderer
        self.network = Network(settings.base)
        self.curriculum = Curriculum(settings.base / "tokenizer.json")
        self.adapter = self.network.new_adapter().share_memory_()
        self.step = torch.tensor(0).share_memory_()

    def gradients(self, seed: int) -> Iterator[tuple[Tensor, list[float], int]]:
        """Each row's gradient and losses, and the step at which work on it began."""
        for row in self.curriculum.rows(Renderer(self.renderer), seed):
            started_at = int(self.step)
            gradient, losses = self.network.gradient(self.adapter, row)
            self.curriculum.record(row, losses)
            yield gradient, losses, started_at

    def assist(self, mailbox: Mailbox, seed: int) -> None:
        os.nice(19)
        parent = os.getppid()
        for gradient, _, started_at in self.gradients(seed):
            if os.getppid() != parent:
                return
            mailbox.post(gradient, started_at)


def _save_adapter(network: Network, adapter: Tensor, path: Path) -> None:
    matrices = {
        name: (matrix * (SCALE if name.endswith(".up") else 1)).bfloat16()
        for name, matrix in network.matrices(adapter).items()
    }
    save_file(matrices, path)


def _load_adapter(network: Network, adapter: Tensor, path: Path) -> None:
    saved = load_file(path)
    for name, matrix in network.matrices(adapter).items():
        matrix.copy_(saved[name].float() / (SCALE if name.endswith(".up") else 1))


def train(settings: Settings) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(0)
    learner = Learner(settings)
    network, adapter, step = learner.network, learner.adapter, learner.step
    optimiser = torch.optim.AdamW([adapter], betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    progress = {"seconds": 0.0, "steps": 0, "rows": 0}
    if settings.checkpoint.exists():
        saved = torch.load(settings.checkpoint)
        adapter.copy_(saved["adapter"])
        optimiser.load_state_dict(saved["optimiser"])
        learner.curriculum.resume(saved["visits"])
        progress = saved["progress"]
    elif settings.start:
        _load_adapter(network, adapter, settings.start)

    def checkpoint() -> None:
        partial = settings.checkpoint.with_suffix(".partial")
        state = {"adapter": adapter, "optimiser": optimiser.state_dict(), "progress": progress}
        torch.save(state | {"visits": learner.curriculum.visits_by_topic()}, partial)
        partial.replace(settings.checkpoint)
        _save_adapter(network, adapter, settings.checkpoint.with_suffix(".safetensors"))

    step.fill_(int(progress["steps"]))
    seed = int(step) * (settings.helpers + 1)
    own_gradients = learner.gradients(seed)
    mailboxes = [Mailbox(len(adapter)) for _ in range(settings.helpers)]
    for index, mailbox in enumerate(mailboxes, start=1):
        multiprocessing.get_context("fork").Process(
            target=learner.assist, args=(mailbox, seed + index), daemon=True
        ).start()

    started = time.monotonic() - progress["seconds"]
    saved_at = time.monotonic()
    losses: list[float] = []
    while (remaining := 1 - progress["seconds"] / (60 * settings.minutes)) > 0:
        gradients: list[Tensor] = []
        while len(gradients) < ROWS_PER_STEP:
            gradient, row_losses, _ = next(own_gradients)
            losses += row_losses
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
