"""The settings: folders, sound, suggestions and online look-ups."""

import os
from collections.abc import Mapping
from functools import partial

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLayout, QLineEdit, QSpinBox, QTabWidget, QWidget

from sidecut import paths
from sidecut.library import feedback, folders, tracks
from sidecut.library.feedback import Exclusion
from sidecut.scan.code_pages import CODE_PAGES
from sidecut.ui.commands import library as commands
from sidecut.ui.dialogs.consent import WHAT_IS_SENT, WHY_A_CONTACT, ContactField
from sidecut.ui.dialogs.questions import Dialog, Listing, ask_folder
from sidecut.ui.services.session import Session
from sidecut.ui.widgets.parts import SPRING, button, choice, choose, column, label, named, panel, row
from sidecut.work.ingest import tagger_weights

_MARGINS = (14, 14, 14, 14)


class SettingsDialog(Dialog):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "Settings", size=(640, 460))
        self.tabs = QTabWidget()
        self.tabs.addTab(panel(self._folders_tab()), "Folders")
        self.tabs.addTab(panel(self._sound_tab()), "Sound")
        self.tabs.addTab(panel(self._suggestions_tab()), "Suggestions")
        self.tabs.addTab(panel(self._online_tab()), "Online")
        self.offer("Save", self._save)
        self.lay_out(self.tabs)
        session.subscribe(self, {"folders", "feedback"}, self._fill)
        self._fill()

    def _folders_tab(self) -> QLayout:
        self._folders = Listing("Music folders", ["Music folders"])
        self._workers = QSpinBox(maximum=os.cpu_count() or 1)
        self._workers.setSpecialValueText("Automatic")
        self._workers.setValue(self.session.settings.workers)
        buttons = row(
            button("Add…", lambda: commands.choose_folder(self.session)),
            button("It Has Moved…", self._relink),
            button("Forget…", self._forget),
            SPRING,
        )
        chosen = self.session.settings.tag_encoding
        pages = {"": "The system's language"} | {page: name for page, (name, _) in CODE_PAGES.items()}
        self._encoding = choice("Old tags are in", pages | {chosen: pages.get(chosen, chosen)})
        choose(self._encoding, chosen)
        form = _form({"Cores for analysis": self._workers, "Old tags are in": self._encoding})
        return column(self._folders, buttons, form, margins=_MARGINS)

    def _sound_tab(self) -> QLayout:
        self.weights = QLineEdit(self.session.settings.tagger_folder)
        self.weights.setPlaceholderText("Those that are installed")
        self.weights.textChanged.connect(self._find_weights)
        self.weights_found = label(kind="quiet", wrap=True)
        self._find_weights()
        choose_folder = partial(ask_folder, self.session, "Weights", lambda to: self.weights.setText(str(to)))
        return column(
            label("Genre, mood and voice are heard by the network musicnn, whose weights are in:", wrap=True),
            row(named(self.weights, "Folder of musicnn's weights"), button("Choose…", choose_folder)),
            self.weights_found,
            SPRING,
            margins=_MARGINS,
            gap=12,
        )

    def _weights_folder(self) -> str:
        typed = self.weights.text().strip()
        return typed and os.path.abspath(os.path.expanduser(typed))

    def _find_weights(self) -> None:
        try:
            self.weights_found.setText(f"Found in {tagger_weights.find(self._weights_folder())}")
        except tagger_weights.NoWeightsError as error:
            self.weights_found.setText(str(error))

    def _suggestions_tab(self) -> QLayout:
        self._suggest, self._split = choice("Suggest with", {}), choice("Split with", {})
        self.session.recommender.ask(
            lambda recommender: recommender.methods(), self._list_methods, key="methods"
        )
        self.finished.connect(lambda: self.session.recommender.tasks.cancel("methods"))
        self._kept_out = Listing("Kept out of suggestions", ["Kept out of suggestions", ""])
        hint = label("Right-click a song to keep it, its folder or its genre out.", "quiet")
        methods = _form({"Suggest with": self._suggest, "Split with": self._split})
        self.holiday = QCheckBox("Keep holiday music out of whatever is not about it")
        self.holiday.setChecked(not self.session.settings.holiday_everywhere)
        return column(
            methods,
            self.holiday,
            self._kept_out,
            row(button("Let Back In", self._let_in), hint),
            margins=_MARGINS,
        )

    def _online_tab(self) -> QLayout:
        settings = self.session.settings
        self.online = QCheckBox("Look up artists online")
        self.online.setChecked(bool(settings.online))
        self._titles = QCheckBox("Also send titles of songs in playlists to Wikipedia")
        self._titles.setChecked(settings.look_up_titles)
        self._key = QLineEdit(settings.lastfm_key, echoMode=QLineEdit.EchoMode.PasswordEchoOnEdit)
        self._key.setPlaceholderText("With a key, every song's artist and title go to Last.fm")
        self._contact = ContactField(settings.contact)
        details = _form({"Last.fm API key": self._key, "Contact": self._contact})
        sent = label(WHAT_IS_SENT, "quiet", wrap=True)
        why = label(WHY_A_CONTACT, "quiet", wrap=True)
        return column(self.online, sent, self._titles, details, why, SPRING, margins=_MARGINS, gap=12)

    def _list_methods(self, methods: dict[str, dict[str, str]]) -> None:
        settings = self.session.settings
        for box, task, key in (
            (self._suggest, "suggest", settings.suggest_method),
            (self._split, "split", settings.split_method),
        ):
            for method, name in methods[task].items():
                box.addItem(name, method)
            choose(box, key)

    def _fill(self) -> None:
        self._roots = folders.roots(self.session.library)
        self._folders.fill([[paths.for_display(root)] for root in self._roots])
        self._exclusions = feedback.exclusions(self.session.library)
        self._kept_out.fill([self._describe(exclusion) for exclusion in self._exclusions])

    def _describe(self, exclusion: Exclusion) -> tuple[str, str]:
        if exclusion.kind == "track":
            found = tracks.by_id(self.session.library, [int(exclusion.value)])
            return "".join(track.label for track in found.values()), "song"
        if exclusion.kind == "folder":
            return feedback.folder_prefix(exclusion.value).decode(errors="replace"), "folder"
        return exclusion.value, "genre"

    def _relink(self) -> None:
        if self._roots:
            commands.relink(self.session, self._roots[self._folders.current_row])

    def _forget(self) -> None:
        if self._roots:
            commands.forget_folder(self.session, self._roots[self._folders.current_row])

    def _let_in(self) -> None:
        if self._exclusions:
            with self.session.edit("Let Back In") as edit:
                feedback.set_excluded(edit, [self._exclusions[self._kept_out.current_row]], excluded=False)

    def _save(self) -> None:
        before = self.session.settings
        self.session.change_settings(
            workers=self._workers.value(),
            tagger_folder=self._weights_folder(),
            tag_encoding=self._encoding.currentData(),
            suggest_method=self._suggest.currentData() or before.suggest_method,
            split_method=self._split.currentData() or before.split_method,
            online=self.online.isChecked() or (None if before.online is None else False),
            holiday_everywhere=not self.holiday.isChecked(),
            look_up_titles=self._titles.isChecked(),
            lastfm_key=self._key.text().strip(),
            contact=self._contact.address(),
        )
        self.accept()


def _form(fields: Mapping[str, QWidget]) -> QFormLayout:
    form = QFormLayout(verticalSpacing=10)
    for name, field in fields.items():
        form.addRow(name, field)
    return form
