from fourseer.hardware.images import Picture, image_from

__all__ = ["Picture", "image_from"]
