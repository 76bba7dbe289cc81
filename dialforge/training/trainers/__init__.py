"""One trainer for each kind of stage, on TRL's and transformers' own."""
