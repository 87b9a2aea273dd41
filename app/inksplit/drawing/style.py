"""The colours that mean the same on the canvas, in the plots and on paper (Okabe and Ito's palette)."""

from inksplit.basics import DESIRED, UNDESIRED
from inksplit.engine.kind import BLUE, ORANGE

BRUSHES = {DESIRED: BLUE, UNDESIRED: ORANGE}
BLIND, UNEXPLAINED, OUTSIDE = "#D55E00", "#CC79A7", "#F0E442"
CHANGES = "#8B5CF6"

# On the mid grey of the feature histogram, the brushes' blue would vanish.
ON_GREY = {DESIRED: "#9AD8FF", UNDESIRED: "#FFB726"}
