description: Gemma-3-12B, as in the Swap-DPO paper
model: google/gemma-3-12b-it
attention: eager
render: {count: 7236}
