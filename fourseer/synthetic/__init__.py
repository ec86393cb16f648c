"""Rendered boards in rendered rooms: what the classifier learns from and the demo shows."""
