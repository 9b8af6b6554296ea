"""What the background work is doing: progress, time left, pause, and files that could not be read."""

import textwrap

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QSizePolicy, QWidget

from sidecut.library import destinations, problems
from sidecut.phrases import counted, span
from sidecut.ui.commands import destinations as destination_commands
from sidecut.ui.dialogs.problems import ProblemsDialog
from sidecut.ui.dialogs.questions import ask
from sidecut.ui.services.session import Session
from sidecut.ui.widgets.parts import as_tooltip, button, column, label, named, retool, row, tool
from sidecut.work.process.progress import Status

_VERBS = {
    "scan": "Scanning",
    "analyse": "Analysing",
    "tag": "Hearing genres and moods",
    "learn": "Learning",
    "fetch": "Looking up artists",
    "sync": "Syncing",
}


class Activity(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        # The first that is busy is shown.
        self._jobs: dict[str, Status] = {"sync": Status(), "scan": Status("scan"), "analysis": Status()}
        self._paused = False
        self._paused_at = ""
        self.text = label(kind="quiet")
        self.text.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._bar = named(QProgressBar(textVisible=False), "Progress of background work")
        self.pause = tool("Pause background work", self._toggle, "pause")
        self.stop = tool("Stop syncing", self._stop_syncing, "stop")
        self._problems = tool("", lambda: ProblemsDialog(session).open(), "alert-circle-outline")
        # A notice is longer than the bar has room for, so a button leads to its whole text.
        self.notice = button("", lambda: ask(session, "\n\n".join(self._notices), {}), "alert-outline")
        progress = column(None, self.text, self._bar, None, gap=4)
        self.setLayout(row(progress, self.notice, self.stop, self.pause, self._problems, gap=4))
        self.setMinimumWidth(180)
        self.setMaximumWidth(370)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        session.working.connect(self._note)
        session.subscribe(self, {"problems", "sounds", "tracks"}, self._refresh)
        self._refresh()

    @property
    def is_idle(self) -> bool:
        return all(status.stage == "idle" for status in self._jobs.values())

    @property
    def _notices(self) -> list[str]:
        # Missing weights are a lasting state, which must not hide what has just gone wrong.
        jobs = sorted(self._jobs, key=lambda job: job == "tagging")
        return [self._jobs[job].notice for job in jobs if self._jobs[job].notice]

    def _refresh(self) -> None:
        self._has_notes = bool(problems.notes(self._session.library))
        self._show()

    def _note(self, job: str, status: Status) -> None:
        """No job's name means that all have stopped."""
        self._jobs = {**self._jobs, job: status} if job else {job: status}
        self._show()

    def _toggle(self) -> None:
        self._paused = not self._paused
        _, done, total, *_ = self._jobs.get("analysis", Status())
        self._paused_at = f"Paused at {done:,} of {total:,}" if total else "Paused"
        self._session.pause(self._paused)
        retool(self.pause, *(("Resume", "play") if self._paused else ("Pause background work", "pause")))
        self._show()

    def _stop_syncing(self) -> None:
        if destination := destinations.get(self._session.library, self._jobs["sync"].subject or 0):
            destination_commands.set_paused(self._session, destination, True)

    def _show(self) -> None:
        status = next((each for each in self._jobs.values() if each.stage != "idle"), None)
        self.text.setText(self._paused_at if self._paused else _describe(status) if status else "")
        self.text.setToolTip(as_tooltip(self.text.text()))
        notices = self._notices
        self.notice.setVisible(bool(notices))
        self.notice.setText("" if self.text.text() else counted(len(notices), "warning"))
        self.notice.setAccessibleName(counted(len(notices), "warning"))
        self.notice.setToolTip(as_tooltip("\n".join(map(textwrap.fill, notices))))
        busy = {each.stage for each in self._jobs.values()} - {"idle"}
        self.stop.setVisible("sync" in busy)
        self.pause.setVisible(self._paused or bool(busy - {"sync"}))
        self._bar.setVisible(bool(status and status.total))
        if status and status.total:
            self._bar.setValue(100 * status.done // status.total)
        count = problems.count(self._session.library)
        self._problems.setVisible(count > 0 or self._has_notes)
        if count:
            retool(self._problems, f"{counted(count, 'file')} could not be read", "alert-circle-outline")
        else:
            retool(
                self._problems, "The scan has skipped something, or cannot split it", "information-outline"
            )


def _describe(status: Status) -> str:
    verb = _VERBS[status.stage]
    if not status.total:
        return f"{verb} · {counted(status.done, 'file')} found" if status.done else f"{verb}…"
    if status.stage == "fetch":
        return f"{verb} · {status.done / status.total:.0%}"
    left = "" if status.seconds_left is None else f" · {span(status.seconds_left)} left"
    return f"{verb} {status.done:,} of {status.total:,}{left}"
