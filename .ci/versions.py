"""Fail unless the versions of Python, numpy and OpenCV begin as the three arguments do."""

import platform
import sys

import cv2
import numpy as np

found = (platform.python_version(), np.__version__, cv2.__version__)
print("Python {}, numpy {}, OpenCV {}".format(*found))
if not all(map(str.startswith, found, sys.argv[1:])):
    sys.exit(f"These are not the versions to be tested: {', '.join(sys.argv[1:])}")
