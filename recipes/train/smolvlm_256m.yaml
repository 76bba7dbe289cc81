description: SmolVLM-256M, sized for an hour or two on one GPU
model: HuggingFaceTB/SmolVLM-256M-Instruct
processor: {do_image_splitting: false}
device_batch: 8
answer_batch: 32
max_tokens: 128
distributed: ddp
render: {plate_count: 192}
sft: {epochs: 2, batch: 32, rate: 2e-4, lora: {rank: 16, alpha: 32}}
dpo: {epochs: 1, batch: 32, rate: 1e-5, projector_rate: 1e-5, lora: {rank: 16, alpha: 16}}
stage1: {epochs: 2, batch: 16, rate: 5e-5}
stage2: {epochs: 1, batch: 32, rate: 2e-5}
stage3: {steps: 100, batch: 4, rate: 1e-6}
