description: The compact reader, on clocks
model: nano
device_batch: 64
answer_batch: 32
processes: 1
distributed: ddp
render: {recipe: clock_combined, count: 8192, size: 160, plate_count: 48}
