"""Runs the PyTorch operator that the argument names, twice, and prints a digest of its result."""

import hashlib
import sys

import torch
from torch.nn import functional

torch.manual_seed(0)
on_gpu = {"device": "cuda", "dtype": torch.bfloat16}
tokens = torch.randn(8, 256, 512, **on_gpu)
weights = torch.randn(512, 512, **on_gpu)
heads = tokens.view(8, 8, 256, 64)
operator = {
    "add": lambda: tokens + tokens,
    "linear": lambda: functional.linear(tokens, weights, weights[0]),
    "attention": lambda: functional.scaled_dot_product_attention(heads, heads, heads),
    "layer_norm": lambda: functional.layer_norm(tokens, [512]),
    "compiled": lambda: torch.compile(functional.gelu)(tokens),
}[sys.argv[1]]
operator()
print(hashlib.sha1(operator().cpu().float().numpy().tobytes()).hexdigest())
