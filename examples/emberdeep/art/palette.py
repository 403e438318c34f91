"""The game's colours: cold stone, and warm things that matter."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Finish:
    """A material. Games change it by its name."""

    name: str
    roughness: float = 0.85
    metallic: float = 0
    glow: tuple[float, float, float] = (0, 0, 0)
    strength: float = 1


MATTE = Finish("matte")
METAL = Finish("metal", roughness=0.42, metallic=0.45)


@dataclass(frozen=True)
class Paint:
    """An sRGB colour, a material, and how much darker a solid's foot is than its top."""

    color: int
    finish: Finish = MATTE
    shade: float = 0.35
    brightness: float = 1

    def linear(self) -> NDArray[np.float64]:
        channels = np.array(list(self.color.to_bytes(3, "big"))) / 255
        return np.asarray(np.minimum(channels**2.2 * self.brightness, 1))

    def varied(self, rng: np.random.Generator) -> Paint:
        return replace(self, brightness=rng.uniform(0.68, 1.2))


def glowing(name: str, glow: tuple[float, float, float], strength: float) -> Paint:
    return Paint(0x201818, Finish(name, 0.5, 0, glow, strength))


FLAGSTONE = Paint(0x87919C, shade=0.5)
MASONRY = Paint(0x788594)
TRIM = Paint(0xA5A9AE)
MORTAR = Paint(0x23243A, shade=0)
CLIFF = Paint(0x5A6C86, shade=0.8)
BASALT = Paint(0x6B6872)
CRUST = Paint(0x4A2A26, shade=0)
MOSS = Paint(0x4F8A72)
WOOD = Paint(0x7A4E34)
CLAY = Paint(0xC47A4E)
BONE = Paint(0xEADFC4, shade=0.3)
SHADOW = Paint(0x0C0A14, shade=0)
LEATHER = Paint(0x54382E)
CRIMSON = Paint(0xB02A3A)
ROBE = Paint(0x8A4FD0, shade=0.5)
CLOTH = Paint(0xFFFFFF, Finish("cloth"), shade=0.3)
IRON = Paint(0x55586A, METAL)
RUST = Paint(0x9A6244, METAL)
STEEL = Paint(0xDDE4F2, METAL)
GOLD = Paint(0xF2B84B, METAL)
EMBER = glowing("ember", (1, 0.22, 0.02), 2.6)
LAVA = glowing("lava", (1, 0.19, 0.005), 1.9)
SEAM = glowing("seam", (1, 0.1, 0.005), 0.75)
FROST = glowing("frost", (0.1, 0.75, 1), 4)
CRYSTAL = Paint(0x38B8E8, Finish("crystal", 0.25, 0, (0.02, 0.42, 0.8), 1.1))
SOUL = glowing("soul", (0.75, 0.2, 1), 6)
LIFE = Paint(0xFF3050, Finish("life", 0.3, 0, (1, 0.04, 0.1), 1.6))
FLASH = glowing("flash", (1, 0.75, 0.4), 3.5)
GILT = Paint(0xFFC060, Finish("gilt", 0.35, 0.3, (1, 0.3, 0.04), 0.55))
