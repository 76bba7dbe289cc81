description: Modest settings for a VLM of another family, named by --model
extends: smolvlm_256m
processor: null
