description: Llama-3.2-11B-Vision, as in the Swap-DPO paper
model: meta-llama/Llama-3.2-11B-Vision-Instruct
device_batch: 8
render: {count: 7236}
