"""The works that the report cites."""

from collections.abc import Iterable

from inksplit.report.blocks import Block, Figure, Text

# Each is listed where the report's text has its key.
REFERENCES = {
    "Berger and others": (
        "Berger CEH, de Koeijer JA, Glas W, Madhuizen HT (2006). Color separation in forensic image "
        "processing. Journal of Forensic Sciences 51, 100–102."
    ),
    "Veenman": (
        "Berger CEH, Veenman CJ (2009). Color deconvolution and support vector machines. Computational "
        "Forensics (IWCF 2009), LNCS 5718. doi:10.1007/978-3-642-03521-0_16."
    ),
    "Jetsu": (
        "Jetsu T, Heikkinen V, Parkkinen J, Hauta-Kasari M, Martinkauppi B, Lee SD, Ok HW, Kim CY. "
        "Color calibration of digital camera using polynomial transformation."
    ),
    "Otsu": (
        "Otsu N (1979). A threshold selection method from gray-level histograms. IEEE Transactions on "
        "Systems, Man, and Cybernetics 9, 62–66."
    ),
    "Ruifrok": (
        "Ruifrok AC, Johnston DA (2001). Quantification of histochemical staining by color deconvolution. "
        "Analytical and Quantitative Cytology and Histology 23, 291–299."
    ),
}


def references(blocks: Iterable[Block]) -> list[Block]:
    """Those that the blocks cite, under a heading; or nothing."""
    said = " ".join(
        b.text if isinstance(b, Text) else b.caption if isinstance(b, Figure) else "" for b in blocks
    )
    cited: list[Block] = [Text(work, "small") for key, work in REFERENCES.items() if key in said]
    return cited and [Text("References", "heading"), *cited]
