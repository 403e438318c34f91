"""What furnishes the rooms, what gameplay spawns, and the title's letters."""

from itertools import pairwise

import numpy as np
from numpy.random import Generator

from figures import skull
from palette import (
    BASALT,
    BONE,
    CLAY,
    CRIMSON,
    EMBER,
    FLASH,
    GILT,
    GOLD,
    IRON,
    LIFE,
    MASONRY,
    SHADOW,
    STEEL,
    TRIM,
    WOOD,
)
from solids import Model, ball, block, drum, hull, join, limb, rock


def bowl(_: Generator) -> Model:
    """A fire basket, to stand on a post."""
    prongs = limb([((0, 0.25, 0.36), 0.05), ((0, 0.6, 0.48), 0.015)], IRON).around(6)
    coals = drum(6, [(0.34, 0.3), (0.15, 0.42)], EMBER)
    return drum(6, [(0.16, 0), (0.44, 0.3)], IRON) + prongs + coals


def torch(rng: Generator) -> Model:
    bracket = limb([((0, -0.55, -0.4), 0.06), ((0, -0.4, -0.05), 0.05), ((0, 0, 0), 0.07)], IRON)
    return bowl(rng).scaled(0.55) + bracket + block((0.3, 0.5, 0.1), GOLD).at(0, -0.5, -0.42)


def brazier(rng: Generator) -> Model:
    dais = drum(8, [(1.35, 0), (1.3, 0.1)], TRIM) + drum(8, [(0.75, 0.1), (0.42, 0.55)], MASONRY)
    dish = drum(8, [(0.3, 0.55), (0.75, 0.9), (0.78, 1.0)], GOLD)
    horns = limb([((0, 0.9, 0.7), 0.1), ((0, 1.25, 0.88), 0.07), ((0, 1.55, 0.72), 0.01)], GOLD)
    coals = (
        rock((0.4, 0.3, 0.4), BASALT, rng).at(x, 1.05, z)
        for x, z in rng.uniform(-0.35, 0.35, (9, 2))
    )
    return dais + dish + horns.around(4).turned(y=45) + join(coals)


def pot(_: Generator) -> Model:
    belly = drum(8, [(0.24, 0), (0.42, 0.35), (0.42, 0.55), (0.2, 0.78)], CLAY)
    neck = drum(8, [(0.18, 0.74), (0.29, 0.92)], CLAY) + drum(
        8, [(0.21, 0.9), (0.21, 0.925)], SHADOW
    )
    return belly + neck + drum(8, [(0.43, 0.41), (0.43, 0.5)], BONE)


def shard(rng: Generator) -> Model:
    return rock((0.4, 0.14, 0.3), CLAY, rng)


def barrel(_: Generator) -> Model:
    hoops = (drum(10, [(0.53, y), (0.53, y + 0.09)], IRON) for y in (0.24, 0.87))
    return drum(10, [(0.42, 0), (0.55, 0.4), (0.55, 0.8), (0.42, 1.2)], WOOD) + join(hoops)


def tomb(rng: Generator) -> Model:
    chest = block((1.5, 0.25, 2.8), MASONRY) + block(
        (1.2, 0.7, 2.5), MASONRY.varied(rng), 0.08, 1.05
    ).at(y=0.45)
    lid = block((1.45, 0.26, 2.75), MASONRY, 0.08, 0.85)
    lid += drum(4, [(0.55, 0.1), (0.3, 0.2)], GOLD).turned(y=45).scaled((0.6, 1, 1.5))
    return chest + lid.turned(y=5).at(y=0.93)


def banner(_: Generator) -> Model:
    outline = [(-0.55, 0), (0.55, 0), (-0.55, -1.6), (0.55, -1.6), (0, -2.1)]
    cloth = hull([(x, y, z) for x, y in outline for z in (0, 0.05)], CRIMSON)
    flame = hull(
        [
            (-0.25, -1.1, 0.05),
            (0.25, -1.1, 0.05),
            (0, -1.4, 0.05),
            (0.05, -0.45, 0.05),
            (0, -1.1, 0.12),
        ],
        GOLD,
    )
    return cloth + flame + block((1.45, 0.1, 0.12), GOLD)


def rubble(rng: Generator) -> Model:
    sizes = rng.uniform(0.18, 0.62, 9)
    return join(
        block((1.4 * s, 0.7 * s, s), MASONRY.varied(rng), 0.06)
        .turned(*rng.uniform((-20, 0, -20), (20, 180, 20)))
        .at(rng.normal(0, 0.5), 0.2 * s, rng.normal(0, 0.4))
        for s in sizes
    )


def bones(rng: Generator) -> Model:
    knobs = [((-0.28, 0, 0), 0.07), ((0, 0, 0), 0.035), ((0.28, 0, 0), 0.07)]
    heap = (
        limb(knobs, BONE).turned(y=rng.uniform(0, 180)).at(x, 0.05, z)
        for x, z in rng.normal(0, 0.35, (4, 2))
    )
    return join(heap) + skull().scaled(0.65).turned(x=-35, y=25).at(y=0.16)


TRAP_HOLES = [(x, z) for x in (-0.6, 0, 0.6) for z in (-0.6, 0, 0.6)]


def trap_plate(_: Generator) -> Model:
    holes = (drum(6, [(0.17, 0), (0.17, 0.06)], SHADOW).at(x, 0, z) for x, z in TRAP_HOLES)
    return block((1.92, 0.1, 1.92), IRON) + join(holes)


def spikes(_: Generator) -> Model:
    spike = drum(4, [(0.16, 0), (0.07, 0.6)], STEEL) + drum(4, [(0.07, 0.6), (0.005, 0.95)], EMBER)
    return join(spike.at(x, 0, z) for x, z in TRAP_HOLES)


def heart(_: Generator) -> Model:
    lobe = ball(0.2, LIFE).at(0.14, 0.1).scaled((1, 1, 0.7)).solids[0].points
    return hull([*lobe, (0, -0.32, 0)], LIFE).paired()


def slash(_: Generator) -> Model:
    """A crescent of radius 1 ahead of the origin."""
    angles = np.linspace(-1.35, 1.35, 13)
    rungs = [
        [
            (r * np.sin(a), y, r * np.cos(a))
            for r, y in ((1, 0), (1, 0.02), (0.995 - 0.2 * np.cos(a * 1.15), 0))
        ]
        for a in angles
    ]
    return join(hull(a + b, FLASH) for a, b in pairwise(rungs))


def shockwave(_: Generator) -> Model:
    """A ring of radius 1."""
    return block((0.2, 0.03, 0.04), EMBER, 0.001).at(z=0.98).around(32)


STEM: list[tuple[float, float]] = [(0, 0), (0, 4)]
LETTERS: dict[str, list[list[tuple[float, float]]]] = {
    "E": [[(2, 0), (0, 0), (0, 4), (2, 4)], [(0, 2), (1.5, 2)]],
    "M": [[(0, 0), (0, 4), (1.5, 1.8), (3, 4), (3, 0)]],
    "B": [STEM, [(0, 4), (2, 3.1), (0.3, 2.1), (2.2, 1), (0, 0)]],
    "R": [STEM, [(0, 4), (2.1, 3), (0.2, 1.9), (2.1, 0)]],
    "D": [STEM, [(0, 4), (2.2, 2.7), (2.2, 1.3), (0, 0)]],
    "P": [STEM, [(0, 4), (2.2, 2.8), (0, 1.5)]],
}


def title(_: Generator) -> Model:
    nib = drum(4, [(0.55, -0.4), (0.55, 0.2), (0.12, 0.55)], GILT).turned(x=90).solids[0].points
    word, left = Model(), 0.0
    for letter in "EMBERDEEP":
        for stroke in LETTERS[letter]:
            ends = [nib + (left + x, y, 0) for x, y in stroke]
            word += join(hull(np.concatenate(pair), GILT) for pair in pairwise(ends))
        left += 1.45 + max(x for stroke in LETTERS[letter] for x, _ in stroke)
    return word.at((1.45 - left) / 2).scaled(0.3)


PROPS = (
    bowl,
    torch,
    brazier,
    pot,
    shard,
    barrel,
    tomb,
    banner,
    rubble,
    bones,
    trap_plate,
    spikes,
    heart,
    slash,
    shockwave,
    title,
)
