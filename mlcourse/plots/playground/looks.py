"""What the three panels share, so that they match."""

FAINT = "#C4C4C4"
KEY_RISE, TITLE_RISE = 11, 26.5  # above a panel, in points
