"""Fourseer: a camera assistant for physical Connect Four boards."""
