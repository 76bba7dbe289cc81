description: Qwen3-VL-4B, as in the TriSCA paper
model: Qwen/Qwen3-VL-4B-Instruct
# 400,000 triplets. Stages 2 and 3 then see as many samples as the paper's did: 200,000 and 1,273, three times each.
render: {recipe: [clock_combined, gauge_combined], count: 600000}
stage2: {steps: 4688}
stage3: {steps: 239}
