"""Listening to one timeline: the play button, what it plays, and looping."""

from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtWidgets import QWidget

from forensicspk import engine
from forensicspk.audio.speech import Speech
from forensicspk.gui import theme
from forensicspk.gui.model.playlist import Playlist
from forensicspk.gui.session import Session
from forensicspk.gui.timeline.timeline import Timeline
from forensicspk.gui.widgets import Choice, row, tool
from forensicspk.methods.base import Side

if TYPE_CHECKING:
    from forensicspk.engine.requests import CompareRequest

_SCRUB_S = 0.12
_MATCHING = "matching"


class Transport(QWidget):
    def __init__(self, session: Session, side: Side, timeline: Timeline) -> None:
        super().__init__()
        self._session, self._side, self._timeline, self._player = session, side, timeline, session.player
        self._matched: tuple[CompareRequest, Speech] | None = None
        self.button = tool("play", "Play or pause (Space)", self.toggle)
        self.loop = tool("loop", "Loop (L)", self._restart)
        self.loop.setCheckable(True)
        self.source = Choice("What to play", lambda _: self._restart(), "small")
        sources = [("Recording", "recording"), ("As scored", "scored"), ("As matched", "matched")]
        self._sources = sources if side == "known" else sources[:2]
        self.source.offer(self._sources, "recording")
        self.source.setToolTip(
            "Recording: the selected stretch, or all from the cursor.\nAs scored: exactly the "
            "speech that is compared."
            + ("\nAs matched: put through the questioned recording's damage." if side == "known" else "")
        )
        self.source.setMinimumContentsLength(9)
        self.setLayout(row(self.button, self.loop, self.source, spacing=2))
        self._player.changed.connect(self._show_state)
        self._player.moved.connect(self._follow)
        timeline.sought.connect(self._restart)
        timeline.scrubbed.connect(self._scrub)

    @property
    def playing(self) -> bool:
        return self._player.owner is self

    def toggle(self) -> None:
        if self.playing:
            self._player.stop()
        else:
            self.play()

    def play(self, source: str | None = None) -> None:
        self.source.offer(self._sources, source or self.source.value())
        timeline, view = self._timeline, self._session.viewer.views[self._side]
        sound, stretch = timeline.scene.sound, timeline.stretch
        if self.source.value() == "matched":
            self._play_matched()
        elif self.source.value() == "recording":
            span = (stretch.start_s, stretch.end_s) if stretch else (0, sound.duration_s)
            self._start(Playlist.between(sound.samples, sound.peaks.largest, *span))
        elif view.analysis and view.settled and view.analysis.active.any():
            frames = view.analysis.frames[view.analysis.active]
            self._start(Playlist(sound.samples, sound.peaks.largest, frames, frames))
        else:
            self._session.said.emit("No speech has been found to play.")

    def _play_matched(self) -> None:
        session, questioned = self._session, self._session.document.shown("questioned")
        if questioned is None or session.document.obstacle():
            session.said.emit(session.document.obstacle())
            return
        request = session.case.request(questioned.number)

        def play(speech: Speech) -> None:
            self._matched = request, speech
            frames = np.arange(len(speech.active))
            analysis = session.viewer.views["known"].analysis
            aligned = analysis and len(request.known) == 1 and len(analysis.frames) == len(frames)
            places = analysis.frames if analysis and aligned else None
            self._start(Playlist(speech.samples, float(np.abs(speech.samples).max()), frames, places))

        if self._matched and self._matched[0] == request:
            play(self._matched[1])
        else:
            work = partial(engine.matched_known, request)
            session.jobs.start("Matching the known recording", work, play, queue="view", key=_MATCHING)

    def _start(self, playlist: Playlist) -> None:
        self._player.play(self, playlist, playlist.index_at(self._timeline.cursor_s), self.loop.isChecked())

    def _restart(self) -> None:
        if self.playing:
            self.play()

    def _scrub(self, time_s: float) -> None:
        """Let each snippet end before the next begins, or a moving pointer would give only clicks."""
        if self._player.owner is not self._timeline:
            sound = self._timeline.scene.sound
            self._player.play(
                self._timeline,
                Playlist.between(sound.samples, sound.peaks.largest, time_s, time_s + _SCRUB_S),
            )

    def _follow(self, time_s: float) -> None:
        if self.playing:
            self._timeline.place_cursor(time_s)

    def _show_state(self) -> None:
        self.button.setIcon(theme.icon("pause" if self.playing else "play"))
