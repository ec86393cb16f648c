"""Keeps OpenCV and FFmpeg from writing to the terminal."""

import os

import cv2


def silence_opencv() -> None:
    """Their logs repeat our messages obscurely, and quote stream addresses with the password."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    if "OPENCV_LOG_LEVEL" not in os.environ:
        logging = getattr(cv2.utils, "logging", cv2)  # it moved after 4.11
        logging.setLogLevel(0)
