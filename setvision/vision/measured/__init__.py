"""The measured reader: contours for number and shape, HSV for colour, and texture for filling."""
