"""The methods and views on offer, by key and title. Kept light, since `inksplit --help` reads it."""

METHODS = {
    "overlap": "Overlap model",
    "svm": "SVM (Berger and Veenman)",
    "density": "Density (Ruifrok and Johnston)",
}

# The first view of a mode is its default.
VIEWS = {
    "separate": {
        "undesired-removed": "Undesired ink removed",
        "desired-removed": "Desired ink removed",
        "desired-amount": "Amount of desired ink",
        "undesired-amount": "Amount of undesired ink",
        "residual": "Residual",
        "false-colour": "False colour on grey",
        "limits": "Map of where it cannot see",
    },
    "compare": {
        "grey": "Resemblance on grey",
        "colours": "Resemblance in two colours",
        "false-colour": "Published false colour",
    },
    "survey": {
        "stretch": "Decorrelation stretch",
        "red": "Red channel",
        "green": "Green channel",
        "blue": "Blue channel",
        "l-star": "Lightness (L*)",
        "a-star": "Green to red (a*)",
        "b-star": "Blue to yellow (b*)",
        "pc1": "Principal component 1",
        "pc2": "Principal component 2",
        "pc3": "Principal component 3",
    },
}
