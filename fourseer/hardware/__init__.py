"""Cameras, picture and video files, the recorder and the window."""
