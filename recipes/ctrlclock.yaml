description: Exact OpenCV clocks repainted by SDXL under a Canny ControlNet; needs CUDA
instrument: clock
engine: ctrlclock
condition: view
appearance: {warp: 0.12}
# A model paints thin extra hands badly, and every one that it misplaces costs a redraw.
synclock: {alarm_hand: 0, second_hand: 0.3}
count: 1024
size: 512
