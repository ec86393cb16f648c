"""The overlay's colours, as blue, green, red."""

from fourseer.hardware.sprites import Bgr

BLUE: Bgr = (255, 140, 20)  # advice, and nothing else
AMBER: Bgr = (60, 190, 255)
GREY: Bgr = (205, 195, 188)
SLATE: Bgr = (96, 78, 66)
GREEN: Bgr = (130, 215, 70)
ROSE: Bgr = (135, 120, 255)
