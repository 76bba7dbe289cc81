"""The dataset folder: schema, shards, manifest, card and checks."""
