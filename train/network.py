"""A Llama-layout model with frozen weights and a low-rank adapter, written for speed on a CPU.

The query, key and value matrices are one matrix here, as are the gate and up matrices, and each
has one adapter: `W + up @ down`. intent/local/gguf.cpp splits them again when it merges.
"""

import json
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor
from torch.nn import functional

from train.linear import Frozen, Linear, apply
from train.rows import Row

RANK = 16
TURNS_PER_BLOCK = 3
USUAL_TURNS = 15  # a fixed divisor, so that a sentence weighs the same in a short row as in a long one
MATRICES = {
    "qkv": ["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"],
    "out": ["self_attn.o_proj"],
    "gate_up": ["mlp.gate_proj", "mlp.up_proj"],
    "down": ["mlp.down_proj"],
}


@dataclass
class Layout:
    """A row as tensors. Attention runs on a few turns at a time, since most pairs are masked."""

    tokens: Tensor
    positions: Tensor
    predictors: Tensor  # the places whose next token belongs to a reply
    targets: Tensor
    sizes: list[int]  # of the head, then of each block of turns
    masks: list[Tensor]  # for each block, over the head and the block itself


def lay_out(row: Row) -> Layout:
    head = len(row.head)
    tokens, positions, sizes = list(row.head), list(range(head)), [head]
    predictors: list[int] = []
    targets: list[int] = []
    masks = []
    for first in range(0, len(row.turns), TURNS_PER_BLOCK):
        triangles = []
        for question, reply in row.turns[first : first + TURNS_PER_BLOCK]:
            turn = question + reply[:-1]
            tokens += turn
            positions += range(head, head + len(turn))
            predictors += range(len(tokens) - len(reply), len(tokens))
            targets += reply
            triangles.append(torch.ones(len(turn), len(turn)).tril())
        own = torch.block_diag(*triangles)
        sizes.append(len(own))
        masks.append(torch.cat([torch.ones(len(own), head), own], dim=1).log())
    as_tensor = torch.tensor
    return Layout(as_tensor(tokens), as_tensor(positions), as_tensor(predictors), as_tensor(targets), sizes, masks)


def _normalise(x: Tensor, weight: Tensor, epsilon: float) -> Tensor:
    return x * torch.rsqrt(x.square().mean(-1, keepdim=True) + epsilon) * weight


def _before_attention(
    x: Tensor, norm: Tensor, qkv: Linear, cos: Tensor, sin: Tensor, epsilon: float
) -> tuple[Tensor, Tensor, Tensor]:
    width, head_size = x.shape[1], cos.shape[-1] * 2
    heads = apply(_normalise(x, norm, epsilon), qkv).unflatten(1, (-1, head_size))
    query_heads = width // head_size
    key_heads = (heads.shape[1] - query_heads) // 2
    query, key, value = heads.split([query_heads, key_heads, key_heads], dim=1)

    def rotate(part: Tensor) -> Tensor:
        a, b = part.chunk(2, dim=-1)
        return torch.cat([a * cos - b * sin, b * cos + a * sin], dim=-1)

    return rotate(query), rotate(key), value.contiguous()


def _after_attention(x: Tensor, attended: Tensor, norm: Tensor, linears: list[Linear], epsilon: float) -> Tensor:
    out, gate_up, down = linears
    x = x + apply(attended, out)
    gate, up = apply(_normalise(x, norm, epsilon), gate_up).chunk(2, dim=-1)
    return x + apply(functional.silu(gate) * up, down)


def _attend(parts: tuple[Tensor, Tensor, Tensor], layout: Layout) -> Tensor:
    queries, keys, values = (part.transpose(0, 1)[None].split(layout.sizes, dim=2) for part in parts)
    attention = functional.scaled_dot_product_attention
    blocks = [attention(queries[0], keys[0], values[0], is_causal=True, enable_gqa=True)]
    for index, mask in enumerate(layout.masks, start=1):
        key, value = (torch.cat([part[0], part[index]], dim=2) for part in (keys, values))
        blocks.append(attention(queries[index], key, value, mask, enable_gqa=True))
    return torch.cat([block[0].transpose(0, 1) for block in blocks]).flatten(1)


class Network:
    """The frozen model. The adapter is passed in as one flat vector, which workers can share."""

    def __init__(self, folder: Path) -> None:
        self.config = json.loads((folder / "config.json").read_text())
        weights = {k: v.float() for k, v in load_file(folder / "model.safetensors").items()}
        self.embeddings = weights["model.embed_tokens.weight"]
        self.output = weights.get("lm_head.weight", self.embeddings)
        self.norms = {name: weight for name, weight in weights.items() if "norm" in name}
        self.layers = range(self.config["num_hidden_layers"])
        self.frozen: dict[str, Frozen] = {}
        self.shapes: dict[str, tuple[int, int]] = {}
        for layer in self.layers:
            for name, parts in MATRICES.items():
                matrix = torch.cat([weights.pop(f"model.layers.{layer}.{p}.weight") for p in parts])
                self.frozen[f"{layer}.{name}"] = Frozen(matrix)
                self.shapes[f"{layer}.{name}.down"] = (RANK, matrix.shape[1])
                self.shapes[f"{layer}.{name}.up"] = (matrix.shape[0], RANK)

    def new_adapter(self) -> Tensor:
        flat = torch.zeros(sum(rows * columns for rows, columns in self.shapes.values()))
        for name, matrix in self.matrices(flat).items():
            if name.endswith(".down"):
                bound = matrix.shape[1] ** -0.5
                matrix.uniform_(-bound, bound)
        return flat

    def matrices(self, flat: Tensor) -> dict[str, Tensor]:
        parts = flat.split([rows * columns for rows, columns in self.shapes.values()])
        return {name: part.view(shape) for (name, shape), part in zip(self.shapes.items(), parts, strict=True)}

    def gradient(self, flat: Tensor, row: Row) -> tuple[Tensor, list[float]]:
        """The gradient of the row's loss, and each sentence's loss."""
        adapter = {name: m.clone().requires_grad_() for name, m in self.matrices(flat).items()}
        losses = self._losses(adapter, lay_out(row))
        gradients = torch.autograd.grad(losses.sum() / USUAL_TURNS, list(adapter.values()))
        by_turn = [float(turn.sum()) for turn in losses.detach().split([len(reply) for _, reply in row.turns])]
        return torch.cat([gradient.flatten() for gradient in gradients]), by_turn

    def _losses(self, adapter: dict[str, Tensor], layout: Layout) -> Tensor:
        epsilon = self.config["rms_norm_eps"]
        half = self.config["hidden_size"] // self.config["num_attention_heads"] // 2
        angles = layout.positions[:, None, None] * self.config["rope_theta"] ** (-torch.arange(half) / half)
        cos, sin = angles.cos(), angles.sin()
        x = self.embeddings[layout.tokens]
        for layer in self.layers:
            qkv, *rest = (
                (self.frozen[key], adapter[f"{key}.down"], adapter[f"{key}.up"])
                for key in (f"{layer}.{name}" for name in MATRICES)
            )
            norm = f"model.layers.{layer}.{{}}_layernorm.weight".format
            attended = _attend(_before_attention(x, self.norms[norm("input")], qkv, cos, sin, epsilon), layout)
            x = _after_attention(x, attended, self.norms[norm("post_attention")], rest, epsilon)
        x = _normalise(x[layout.predictors], self.norms["model.norm.weight"], epsilon)
        return functional.cross_entropy(x @ self.output.T, layout.targets, reduction="none")
