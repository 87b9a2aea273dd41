"""The colours that mean the same on the canvas, in the plots and on paper (Okabe and Ito's palette)."""

from inksplit.basics import BACKGROUND, CONTROL, DESIRED, UNDESIRED

BRUSHES = {BACKGROUND: "#009E73", DESIRED: "#0072B2", UNDESIRED: "#E69F00", CONTROL: "#CC79A7"}
BLIND, UNEXPLAINED, OUTSIDE = "#D55E00", "#CC79A7", "#F0E442"

# On the mid grey of the feature histogram, the brushes' blue would vanish.
ON_GREY = {DESIRED: "#9AD8FF", UNDESIRED: "#FFB726"}
