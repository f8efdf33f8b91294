"""Trains the local model's adapter. Run it again after an interruption and it carries on."""

import argparse
import os
from pathlib import Path

from huggingface_hub import hf_hub_download

from train import renderer
from train.trainer import Settings, train

ROOT = Path(__file__).parents[1]
WORK = ROOT / "train" / "work"
# intent/local/weights.cpp pins the same files.
BASE_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
BASE_REVISION = "a10cc1512eabd3dde888204e902eca88bddb4951"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m train", description=__doc__)
    add = parser.add_argument
    add("--minutes", type=float, default=120, help="the whole budget, earlier runs included")
    add("--helpers", type=int, default=min((os.cpu_count() or 1) - 1, 3), help="extra processes")
    add("--renderer", type=Path, default=renderer.PROGRAM)
    add("--adapter", type=Path, default=ROOT / "intent" / "local" / "adapter.safetensors")
    add("--start-from", type=Path, help="an adapter to train further, in place of a new one")
    options = parser.parse_args()
    if not options.renderer.exists():
        parser.error(f"{options.renderer} is missing: build the target stipule-render-prompts")

    base = WORK / "base"
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        if not (base / name).exists():
            hf_hub_download(BASE_MODEL, name, revision=BASE_REVISION, local_dir=base)
    train(
        Settings(
            base=base,
            renderer=options.renderer,
            checkpoint=WORK / "checkpoint.pt",
            adapter=options.adapter,
            minutes=options.minutes,
            helpers=options.helpers,
            start=options.start_from,
        )
    )


if __name__ == "__main__":
    main()
