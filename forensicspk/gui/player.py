"""Plays a playlist, and says where the cursor is. Without a sound device, the cursor runs on in silence."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QElapsedTimer, QIODevice, QObject, QTimer, Signal

from forensicspk.audio.speech import FRAMES_PER_S, HOP, RATE
from forensicspk.errors import InputError
from forensicspk.gui.model.playlist import Playlist
from forensicspk.gui.qt_libraries import require_sound

if TYPE_CHECKING:
    from PySide6.QtMultimedia import QAudioSink

_FRAME_BYTES = 2 * HOP
_BUFFER_FRAMES = 25
_TICK_MS = 20
_LATENCY_MS = 500


class Player(QObject):
    """`owner` is whoever started the playing, and None while nothing plays."""

    moved = Signal(float)
    changed = Signal()
    unheard = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.owner: object = None
        self._playlist: Playlist | None = None
        self._looping = False
        self._first = self._written = 0
        self._sink: QAudioSink | None = None
        self._device: QIODevice | None = None
        self._clock = QElapsedTimer()
        self._timer = QTimer(self, interval=_TICK_MS)
        self._timer.timeout.connect(self._tick)

    def play(self, owner: object, playlist: Playlist, first: int = 0, looping: bool = False) -> None:
        self.stop()
        if not len(playlist.frames):
            return
        self.owner, self._playlist, self._looping = owner, playlist, looping
        self._first = self._written = first
        try:
            self._open_device()
        except InputError as error:
            self.unheard.emit(str(error))
        self._clock.start()
        self._timer.start()
        self.changed.emit()
        self._tick()

    def stop(self) -> None:
        if self.owner is None:
            return
        self._timer.stop()
        if self._sink:
            self._sink.reset()
            self._sink.deleteLater()
        self.owner = self._playlist = self._sink = self._device = None
        self.changed.emit()

    def _open_device(self) -> None:
        require_sound()
        from PySide6.QtMultimedia import QAudioFormat, QAudioSink, QMediaDevices

        output = QMediaDevices.defaultAudioOutput()
        layout = QAudioFormat()
        layout.setSampleRate(RATE)
        layout.setChannelCount(1)
        layout.setSampleFormat(QAudioFormat.SampleFormat.Int16)
        if not output.isNull():
            self._sink = QAudioSink(output, layout, self)
            self._sink.setBufferSize(_BUFFER_FRAMES * _FRAME_BYTES)
            self._device = self._sink.start()
        if self._device is None:
            raise InputError("No sound device answers, so the cursor moves in silence.")

    def _tick(self) -> None:
        if (playlist := self._playlist) is None:
            return
        index = self._first + self._clock.elapsed() * FRAMES_PER_S // 1000
        if self._sink and self._device:
            if self._sink.state().name == "StoppedState":
                self.stop()
                self.unheard.emit("The sound device has gone.")
                return
            index = self._feed(playlist, self._sink, self._device)
        ended = not self._looping and index >= len(playlist.frames)
        if (time_s := playlist.time_at(-1 if ended else index)) is not None:
            self.moved.emit(time_s)
        if ended:
            self._let_sink_finish()
            self.stop()

    def _let_sink_finish(self) -> None:
        """The last of the sound is still on its way through the device, and a reset would cut it off."""
        if sink := self._sink:
            QTimer.singleShot(_LATENCY_MS, sink, sink.deleteLater)
            self._sink = None

    def _feed(self, playlist: Playlist, sink: "QAudioSink", device: QIODevice) -> int:
        """Fill the device's buffer, and return the frame that is being heard."""
        room = sink.bytesFree() // _FRAME_BYTES
        heard = self._written - (sink.bufferSize() - sink.bytesFree()) // _FRAME_BYTES
        count = room if self._looping else min(room, max(0, len(playlist.frames) - self._written))
        # Silence after the end pushes the last of the sound out of the device.
        data = playlist.pcm(self._written, count).ljust(room * _FRAME_BYTES, b"\0")
        self._written += max(0, device.write(data)) // _FRAME_BYTES
        return max(self._first, heard)
