"""Plan shards, run them on workers, resume."""
