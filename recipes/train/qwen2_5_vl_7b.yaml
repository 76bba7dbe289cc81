description: Qwen2.5-VL-7B, fully fine-tuned, as in the Swap-DPO paper
model: Qwen/Qwen2.5-VL-7B-Instruct
processor: {size: {shortest_edge: 401408, longest_edge: 1003520}}
render: {count: 7236}
dpo: {lora: false}
