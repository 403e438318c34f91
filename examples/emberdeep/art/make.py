"""Writes every model and sound into the game's assets."""

from pathlib import Path

import numpy as np
import soundfile

import glb
from clips import CLIPS
from figures import FIGURES
from masonry import PIECES
from props import PROPS
from sounds import effects, music
from synth import RATE

ASSETS = Path(__file__).parent.parent / "assets"


def main() -> None:
    models, sounds = ASSETS / "models", ASSETS / "sounds"
    for folder in (models, sounds):
        folder.mkdir(parents=True, exist_ok=True)
    for build in (*PIECES, *PROPS):
        rng = np.random.default_rng(list(build.__name__.encode()))
        glb.write(models / f"{build.__name__}.glb", build(rng))
    for figure in FIGURES:
        glb.write(models / f"{figure.__name__}.glb", *figure(), CLIPS)
    for name, samples in (effects() | music()).items():
        level = 0.8 / np.abs(samples).max()
        soundfile.write(sounds / f"{name}.ogg", level * samples, RATE, compression_level=0.8)


if __name__ == "__main__":
    main()
