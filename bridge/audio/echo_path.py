"""What a line does to the agent's voice on its way back: a delay, then a short filter."""

import numpy as np
from numpy.fft import irfft, rfft

from bridge.audio import pcm
from bridge.audio.pcm import Samples
from bridge.audio.recent import Recent

_TAPS = 96
_TAPS_BEFORE_PEAK = 32
_TAP_DISTANCES = np.abs(np.subtract.outer(np.arange(_TAPS), np.arange(_TAPS)))
_CLEAR_PEAK = 10  # standard deviations
_MEMORY = 0.8
_FAINTEST = 1e-4  # about the noise of G.711


class EchoPath:
    def __init__(self, played: Recent, heard: Recent, offset: int) -> None:
        self._played, self._heard = played, heard
        self._offset = offset  # from a heard sample to the newest played one that echoes in it
        self._correlations = np.zeros((2, _TAPS))
        self._taps = np.zeros(_TAPS, np.float32)
        self.gain = 0.0
        self.learn()

    @classmethod
    def find(cls, played: Recent, heard: Recent) -> "EchoPath | None":
        size = _fast_size(len(played.samples))
        cross = rfft(played.samples, size) * rfft(heard.samples * _taper(heard), size).conj()
        # Whitened, or every pitch period would make a peak.
        strength = np.abs(cross)
        match = np.abs(irfft(cross / (strength + 0.01 * strength.mean() + 1e-12)))
        peak = int(match[: len(played.samples) - len(heard.samples)].argmax())
        if match[peak] <= _CLEAR_PEAK * pcm.level(match):
            return None
        source_end = played.end - len(played.samples) + peak + len(heard.samples)
        return cls(played, heard, source_end - heard.end + _TAPS_BEFORE_PEAK)

    def echo(self, length: int) -> Samples:
        """The echo in that many of the latest samples heard."""
        return self._filtered(self._heard.end + self._offset, length)

    def residue(self) -> float:
        return pcm.level(self._heard.samples - self.echo(len(self._heard.samples)))

    def learn(self) -> None:
        """Least squares over the latest audio and, fading, all that was learnt from before."""
        length, taper = len(self._heard.samples), _taper(self._heard)
        source = self._played.before(self._heard.end + self._offset - _TAPS_BEFORE_PEAK, length)
        tapered, heard = source * taper.astype(float), self._heard.samples * taper
        own = np.correlate(np.pad(tapered, (0, _TAPS - 1)), tapered)
        margins = _TAPS_BEFORE_PEAK, _TAPS - 1 - _TAPS_BEFORE_PEAK
        cross = np.correlate(np.pad(heard, margins), tapered)
        # Audio that the caller talks over leaves a large residue, so it counts for little.
        weight = (self.residue() + _FAINTEST) ** -2
        self._correlations = _MEMORY * self._correlations + weight * np.stack([own, cross])
        own, cross = self._correlations
        steadied = own[_TAP_DISTANCES] + np.eye(_TAPS) * (1e-5 * own[0] + 1e-9)
        taps = np.linalg.solve(steadied, cross)
        self._taps = taps.astype(np.float32)
        self.gain = float(np.sqrt(abs(taps @ cross) / steadied[0, 0]))

    def follow_jump(self, length: int) -> bool:
        """Moves to another delay if the filter explains the latest samples far better there."""
        # Differences, because the low harmonics of any two voices look alike for a moment.
        heard = np.diff(self._heard.samples[-length:])
        reach = len(self._played.samples) - len(self._heard.samples)
        echoes = np.diff(self._filtered(self._played.end, reach))
        size = _fast_size(reach)
        energy = np.cumsum(echoes * echoes, dtype=float)
        energies = energy[len(heard) :] - energy[: -len(heard)]
        match = irfft(rfft(echoes, size) * rfft(heard, size).conj())[1 : len(energies) + 1]
        best = int((energies - 2 * match).argmin()) + 1
        there = pcm.level(heard - echoes[best : best + len(heard)])
        here = pcm.level(heard - np.diff(self.echo(length)))
        if there >= 0.5 * min(here, pcm.level(heard)):
            return False
        self._offset = self._played.end - reach + best + length - self._heard.end
        return True

    def _filtered(self, end: int, length: int) -> Samples:
        return np.convolve(self._played.before(end, length + _TAPS - 1), self._taps, "valid")


def _taper(heard: Recent) -> Samples:
    places = np.linspace(0, np.pi, len(heard.samples), dtype=np.float32)
    taper: Samples = np.sin(places)
    return taper


def _fast_size(length: int) -> int:
    return 1 << (length - 1).bit_length()
