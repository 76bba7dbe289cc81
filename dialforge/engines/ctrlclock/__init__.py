"""An exact drawing, repainted by SDXL under a Canny ControlNet, and checked."""
