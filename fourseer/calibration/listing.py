from fourseer.calibration.remembered import listing

__all__ = ["listing"]
