description: Flat OpenCV clocks with random warps and artefacts, the published baseline
instrument: clock
engine: synclock
condition: combined
appearance: {jpeg_quality: [75, 95]}
count: 10_000
size: 448
