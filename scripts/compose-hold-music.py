"""Writes sounds/hold-music.wav: four bars of plucked arpeggios that loop without a seam."""

import numpy as np
import soundfile

from bridge import shipped

RATE = 8000
NOTE_SECONDS = 0.3
RING_SECONDS = 1.8
# MIDI notes, all of them within what a phone line carries.
BARS = [
    [65, 72, 76, 81, 79, 76, 72, 76],
    [64, 71, 74, 79, 76, 74, 71, 74],
    [62, 69, 72, 77, 81, 77, 72, 69],
    [67, 71, 74, 76, 79, 74, 71, 67],
]

notes = [note for bar in BARS for note in bar]
step = round(NOTE_SECONDS * RATE)
loop = np.zeros(len(notes) * step)
time = np.arange(round(RING_SECONDS * RATE)) / RATE
envelope = np.minimum(time / 0.01, 1) * np.exp(-time / 0.45) * (1 - time / RING_SECONDS)
for index, note in enumerate(notes):
    phase = 2 * np.pi * 440 * 2 ** ((note - 69) / 12) * time
    tone = envelope * (np.sin(phase) + 0.25 * np.sin(2 * phase) * np.exp(-time / 0.2))
    loop[(index * step + np.arange(len(time))) % len(loop)] += tone * (0.7 if index % 4 else 1)
soundfile.write(shipped.HOLD_MUSIC, 0.6 * loop / np.abs(loop).max(), RATE, "ULAW")
