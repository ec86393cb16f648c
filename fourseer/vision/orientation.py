from fourseer.vision.geometry import Orientation

__all__ = ["Orientation"]
