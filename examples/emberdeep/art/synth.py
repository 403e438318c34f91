"""The few instruments that all sounds and music are made of."""

from collections.abc import Iterable

import numpy as np
from scipy import signal

from solids import Floats

RATE = 32_000


def clock(seconds: float) -> Floats:
    return np.arange(round(seconds * RATE), dtype=float) / RATE


def envelope(seconds: float, attack: float = 0.003, curve: float = 3) -> Floats:
    """It rises in `attack` seconds and falls to 0, the sooner the higher `curve` is."""
    t = clock(seconds)
    return np.minimum(t / attack, 1) * (1 - t / seconds) ** curve


def tone(start: float, end: float, seconds: float, partials: int = 1) -> Floats:
    """A glide in pitch. More partials make it more of a saw."""
    phase = 2 * np.pi * np.cumsum(np.geomspace(start, end, len(clock(seconds)))) / RATE
    return np.asarray(sum(np.sin(n * phase) / n for n in range(1, partials + 1)))


def thump(start: float, end: float, seconds: float) -> Floats:
    return tone(start, end, seconds) * envelope(seconds)


def hiss(low: float, high: float, seconds: float, attack: float = 0.002) -> Floats:
    """Noise between two frequencies."""
    white = np.random.default_rng(round(low + high)).normal(size=len(clock(seconds)))
    band = signal.sosfilt(signal.butter(2, (low, high), "bandpass", fs=RATE, output="sos"), white)
    return np.asarray(0.4 * band / band.std() * envelope(seconds, attack))


def pitch(note: float) -> float:
    """The frequency of a MIDI note."""
    return float(440 * 2 ** ((note - 69) / 12))


def pluck(note: float, seconds: float) -> Floats:
    t, base = clock(seconds), pitch(note)
    partials = (np.sin(2 * np.pi * n * base * t) * np.exp(-2.5 * n * t) / n for n in range(1, 7))
    return np.asarray(sum(partials) * envelope(seconds, curve=1))


def bell(note: float, seconds: float) -> Floats:
    base = pitch(note)
    partials = ((1, 1), (2, 0.4), (2.76, 0.25), (5.4, 0.08))
    return np.asarray(sum(level * thump(n * base, n * base, seconds) for n, level in partials))


def bowed(note: float, seconds: float, attack: float) -> Floats:
    voices = (tone(pitch(note + off), pitch(note + off), seconds, 5) for off in (-0.07, 0.06))
    return np.asarray(sum(voices) * envelope(seconds, attack, 0.7) / 2)


def mix(parts: Iterable[tuple[float, Floats]]) -> Floats:
    """Adds up sounds, each from its own time."""
    placed = [(round(start * RATE), part) for start, part in parts]
    total = np.zeros(max(start + len(part) for start, part in placed))
    for start, part in placed:
        total[start : start + len(part)] += part
    return total


def in_a_cave(dry: Floats, wet: float, seconds: float = 1.2) -> Floats:
    echo = hiss(150, 3500, seconds, 0.02)
    return mix([(0, dry), (0, wet * signal.fftconvolve(dry, echo / np.linalg.norm(echo)))])


def looped(sound: Floats, seconds: float) -> Floats:
    """Folds what rings on past the end into the start."""
    length = len(clock(seconds))
    return np.asarray(np.pad(sound, (0, -len(sound) % length)).reshape(-1, length).sum(axis=0))
