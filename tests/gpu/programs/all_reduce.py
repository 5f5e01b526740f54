"""Under torchrun: each rank multiplies matrices, and they all add up their numbers."""

import os

import torch
import torch.distributed as dist

# NCCL refuses ranks that share a GPU.
dist.init_process_group("nccl" if os.environ["WORLD_SIZE"] == "1" else "gloo")
total = torch.full((1024,), dist.get_rank() + 1.0, device="cuda")
matrix = torch.ones(512, 512, device="cuda")
for _ in range(6):
    dist.barrier()
    for _ in range(dist.get_rank() + 1):
        product = matrix @ matrix
    torch.cuda.synchronize()
dist.all_reduce(total)
print(int(total[0]), int(product[0, 0]), flush=True)
dist.destroy_process_group()
