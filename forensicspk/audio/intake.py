"""Read a file into a `Recording`."""

from pathlib import Path

import av
import numpy as np
import soundfile
import soxr

from forensicspk.audio.recording import Recording, Source
from forensicspk.audio.speech import RATE
from forensicspk.errors import InputError
from forensicspk.progress import Progress, silent
from forensicspk.storage import file_sha256

FORMATS = "wav,w64,aiff,au,caf,flac,mp3,ogg,mov,matroska,asf,amr,nistsphere,mpegts,avi,aac,gsm"


def read_recording(path: Path, progress: Progress = silent) -> Recording:
    path = Path(path)
    try:
        options = {"format_whitelist": FORMATS}
        with (
            path.open("rb") as file,
            av.open(file, "r", container_options=options, metadata_errors="replace") as container,
        ):
            stream = container.streams.audio[0]
            codec, rate = stream.codec_context.codec.canonical_name, stream.rate
            bit_rate = stream.bit_rate or container.bit_rate
            if codec.startswith("pcm_") and container.format.name == "wav":
                sound = soundfile.read(path, dtype="float32", always_2d=True)[0].T
            else:
                decoder = (
                    av.CodecContext.create("libopencore_amrnb", "r")
                    if codec == "amr_nb"
                    else stream.codec_context
                )
                planar = av.AudioResampler("fltp")
                frames = [
                    f for p in container.demux(stream) for d in decoder.decode(p) for f in planar.resample(d)
                ]
                sound = np.concatenate([frame.to_ndarray() for frame in frames], axis=1)
    except (OSError, av.FFmpegError, IndexError, ValueError) as error:
        raise InputError(f"Cannot read {path.name} as a recording.") from error
    sources = tuple(
        Source(
            n, f"channel {n}", row if rate == RATE else soxr.resample(row, rate, RATE), codec, bit_rate, rate
        )
        for n, row in enumerate(np.ascontiguousarray(sound), 1)
    )
    default = 1 if len(sources) == 1 else None
    return Recording(
        path,
        file_sha256(path),
        codec,
        bit_rate,
        rate,
        len(sources),
        sound.shape[1] / rate,
        (),
        sources,
        default,
    )
