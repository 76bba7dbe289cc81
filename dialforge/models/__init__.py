"""Load and run a model: a Hugging Face VLM, its vision tower, or an endpoint."""

import os

# Read when the hub's library is imported.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
