"""From a grid in a picture to what stands in each hole."""
