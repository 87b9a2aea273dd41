"""The exhibit that is being designed. Each change goes into the case as it is made."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from inksplit.case import edits
from inksplit.case.case import Case, next_id
from inksplit.case.exhibit import Exhibit, Panel
from inksplit.case.page import Page
from inksplit.case.review import examiners_work, handed_over, review_of
from inksplit.engine.kind import is_begun, title_of
from inksplit.gui.desk import Desk
from inksplit.gui.tasks.exports import has_result
from inksplit.report.exhibit import usual_panels
from inksplit.report.items import page_name
from inksplit.report.outlines import inks_on

NOT_KEPT = "The case is read-only, so an exhibit can be exported but not kept in it."
SIGNED = "The case is signed off, and changing its exhibits will void that."


def panels_of(case: Case, page: Page) -> Iterator[Panel]:
    """Every panel that can be made of a page."""
    yield Panel(page.id)
    for work in filter(is_begun, map(case.work, examiners_work(case).analyses_on(page.id))):
        if work.page.id == page.id:
            yield Panel(page.id, work.analysis.id)
        if inks_on(work, page):
            yield Panel(page.id, work.analysis.id, painted=True, annotated=False)
    yield from (Panel(page.id, capture=each.id) for each in page.captures if each.alignment)


class Design(QObject):
    changed = Signal()

    def __init__(self, desk: Desk, parent: QObject) -> None:
        super().__init__(parent)
        self._desk, self._session, case = desk, desk.session, desk.session.case
        read_only, signed = self._session.locked or handed_over(case), review_of(case).state == "signed"
        self.notice = NOT_KEPT if read_only else SIGNED * signed
        place = self._session.place
        own = [
            e
            for e in case.exhibits
            if any((p.page, p.analysis) == (place.page, place.analysis) for p in e.panels)
        ]
        self.exhibit = own[-1] if own else self._usual()
        self._sitting = object()
        self.index = 0  # of the picked panel

    @property
    def panel(self) -> Panel | None:
        return self.exhibit.panels[self.index] if self.exhibit.panels else None

    @property
    def exhibits(self) -> tuple[Exhibit, ...]:
        """The case's, with this one."""
        return edits.put(self._session.case.exhibits, self.exhibit)

    def _usual(self) -> Exhibit:
        """Of what the window shows. It joins the case when it is first changed or exported."""
        case, work, result = self._session.case, self._session.work, self._desk.live.preview.result
        title, panels = page_name(case, work.page.id), [Panel(work.page.id, region=work.analysis.crop)]
        if result and has_result(self._desk):
            title, panels = title_of(work), [*usual_panels(work, bool(result.statement), work.analysis.crop)]
        return Exhibit(
            next_id(case.exhibits), edits.unused(title, (e.title for e in case.exhibits)), tuple(panels)
        )

    def _store(self, exhibits: tuple[Exhibit, ...], gesture: object) -> None:
        if self.notice != NOT_KEPT:
            self._session.edit(replace(self._session.case, exhibits=exhibits), gesture)

    def keep(self) -> None:
        """All the changes to one exhibit are undone as one."""
        self._store(self.exhibits, (self._sitting, self.exhibit.id))

    def show(self, exhibit: Exhibit, index: int = 0) -> None:
        self.exhibit, self.index = exhibit, max(min(index, len(exhibit.panels) - 1), 0)
        self.changed.emit()

    def new(self) -> None:
        self.keep()
        self.show(self._usual())

    def delete(self) -> None:
        self._store(others := edits.drop(self._session.case.exhibits, self.exhibit.id), None)
        self.show(others[-1] if others else self._usual())

    def change(self, index: int | None = None, **changes: Any) -> None:
        self.show(replace(self.exhibit, **changes), self.index if index is None else index)
        self.keep()

    def change_panel(self, linked: bool = False, **changes: Any) -> None:
        """Of the picked panel and, if `linked`, of the others that show the same part of its page."""
        panels, picked = list(self.exhibit.panels), self.panel
        for index, each in enumerate(panels):
            if index == self.index or (
                linked and picked and (each.page, each.region) == (picked.page, picked.region)
            ):
                new = replace(each, **changes)
                panels[index] = new if new.holds_inset else replace(new, inset=None)
        self.change(panels=tuple(panels))

    def add(self, panel: Panel) -> None:
        """It shows the same part of its page as the last panel of that page."""
        regions = [each.region for each in self.exhibit.panels if each.page == panel.page]
        analysis = self._session.case.analysis(panel.analysis)
        region = (
            regions[-1]
            if regions
            else analysis.crop
            if analysis and analysis.pages[0] == panel.page
            else None
        )
        self.change(len(self.exhibit.panels), panels=(*self.exhibit.panels, replace(panel, region=region)))

    def move(self, by: int | None) -> None:
        """The picked panel, by so many places; or with None, out of the exhibit."""
        panels = list(self.exhibit.panels)
        panel = panels.pop(self.index)
        if by is not None:
            panels.insert(self.index + by, panel)
        self.change(self.index + (by or 0), panels=tuple(panels))
