"""Load and run models: Hugging Face VLMs and image encoders, the compact reader, and chat endpoints."""

import os

# The hub's library reads this when it is imported.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
# On a GPU, transformers would otherwise download compiled kernels, and run them.
os.environ.setdefault("USE_HUB_KERNELS", "0")
