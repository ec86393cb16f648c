from fourseer.hardware.sources import Stills

__all__ = ["Stills"]
