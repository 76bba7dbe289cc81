"""SFT, Swap-DPO, TriSCA and the compact reader. Only `trainers` and `weights` load PyTorch."""
