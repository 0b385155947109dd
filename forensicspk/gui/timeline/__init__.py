"""One exhibit as a waveform and a spectrogram, to listen to and to mark."""
