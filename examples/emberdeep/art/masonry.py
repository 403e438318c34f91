"""What rooms are built from, on a grid of 4 m. A wall stands on a tile's edge and faces +Z."""

from itertools import pairwise, product

import numpy as np
from numpy.random import Generator
from scipy.spatial import Voronoi

from palette import (
    BASALT,
    CLIFF,
    CRUST,
    CRYSTAL,
    EMBER,
    FLAGSTONE,
    GOLD,
    IRON,
    LAVA,
    MASONRY,
    MORTAR,
    MOSS,
    SEAM,
    SHADOW,
    TRIM,
    Paint,
)
from solids import Floats, Model, block, drum, hull, join, rock, slab


def joints(length: float, count: int, rng: Generator) -> Floats:
    """Where a length round 0 is cut into stones of unlike sizes."""
    cuts = np.linspace(-length / 2, length / 2, count + 1)
    cuts[1:-1] += rng.uniform(-0.28, 0.28, count - 1) * length / count
    return cuts


def course(
    length: float, height: float, depth: float, count: int, paint: Paint, rng: Generator
) -> Model:
    """One row of blocks, standing on the ground."""
    return join(
        block(
            (right - left - 0.03, height - 0.02, depth + rng.uniform(0, 0.12)),
            paint.varied(rng),
            0.07,
        ).at((left + right) / 2, height / 2)
        for left, right in pairwise(joints(length, count, rng))
    )


def scattered(side: float, count: int, rng: Generator) -> Floats:
    """A point in each cell of a square round the origin."""
    cells = np.array(list(product(range(count), repeat=2)))
    return np.asarray((cells + rng.uniform(0.1, 0.9, cells.shape)) * side / count - side / 2)


def cracked_tile(count: int, paint: Paint, rng: Generator) -> Model:
    """Its seeds are mirrored in the tile's edges, so that it ends at them."""
    seeds = scattered(4, count, rng)
    mirrors = [(-1, 1, 4, 0), (-1, 1, -4, 0), (1, -1, 0, 4), (1, -1, 0, -4)]
    return plates(seeds, [seeds * m[:2] + m[2:] for m in mirrors], 0.05, paint, rng)


def plates(seeds: Floats, around: list[Floats], gap: float, paint: Paint, rng: Generator) -> Model:
    """A slab for each seed, of the ground that is nearer to it than to any other point."""
    diagram = Voronoi(np.concatenate([seeds, *around]))
    ground = Model()
    for seed, region in zip(seeds, diagram.point_region, strict=False):
        outward = diagram.vertices[diagram.regions[region]] - seed
        shrink = gap * rng.uniform(0.4, 1.6) / np.linalg.norm(outward, axis=1)[:, None]
        outline = seed + outward * np.maximum(1 - shrink, 0.2)
        ground += slab(outline, 0.3, paint.varied(rng), 0.06).at(y=-rng.uniform(0, 0.02))
    return ground


def floor(rng: Generator) -> Model:
    stones = block((4, 0.5, 4), MORTAR, 0.001).at(y=-0.33)
    for near, far in pairwise(joints(4, 4, rng)):
        for left, right in pairwise(joints(4, int(rng.integers(3, 5)), rng)):
            corners = np.array(
                list(product((left + 0.03, right - 0.03), (near + 0.03, far - 0.03)))
            )
            # Each corner is chipped, so that no two stones are alike.
            chips = np.sign(corners.mean(axis=0) - corners) * rng.uniform(0.02, 0.16, (4, 2))
            outline = np.concatenate([corners + chips * (1, 0), corners + chips * (0, 1)])
            stones += slab(outline, 0.15, FLAGSTONE.varied(rng)).at(y=-rng.uniform(0, 0.03))
    return stones


def mossy_floor(rng: Generator) -> Model:
    tufts = (
        drum(4, [(0.05, 0), (0.005, rng.uniform(0.15, 0.4))], MOSS.varied(rng))
        .turned(x=rng.uniform(0, 35), y=rng.uniform(0, 360))
        .at(x + rng.normal(0, 0.14), -0.03, z + rng.normal(0, 0.14))
        for x, z in rng.uniform(-1.7, 1.7, (3, 2))
        for _ in range(9)
    )
    return (
        cracked_tile(4, FLAGSTONE, rng) + block((4, 0.5, 4), MOSS, 0.001).at(y=-0.32) + join(tufts)
    )


def hot_floor(rng: Generator) -> Model:
    return cracked_tile(3, BASALT, rng) + block((4, 0.5, 4), SEAM, 0.001).at(y=-0.32)


def footing(rng: Generator) -> Model:
    """The rock under a room's edge."""
    crags = (
        hull(
            rng.normal(0, 0.16, (9, 3))
            + [
                *product((-0.9, 0.9), (-1.1,), (-0.7, 0.7)),
                *product((-0.7, 0.7), (-drop,), (-0.5, 0.5)),
                (0, -2.2 * drop, 0),
            ],
            CLIFF.varied(rng),
        ).at(x)
        for x, drop in zip((-1.35, 0, 1.35), rng.uniform(2.5, 4.5, 3), strict=True)
    )
    return join(crags) + join(
        course(4, 0.65, 1.1, n, MASONRY, rng).at(y=y) for n, y in ((3, -0.65), (4, -1.3))
    )


def wall(rng: Generator) -> Model:
    rows = (
        course(4, 0.62, 0.7, 3 + row % 2, MASONRY, rng).at(y=0.5 + 0.62 * row) for row in range(4)
    )
    stones = (
        course(4, 0.5, 0.95, 3, MASONRY, rng)
        + join(rows)
        + course(4, 0.3, 0.95, 3, TRIM, rng).at(y=2.98)
    )
    return stones + block((4, 3.1, 0.55), MORTAR).at(y=1.5) + footing(rng)


def parapet(rng: Generator) -> Model:
    stones = course(4, 0.45, 0.6, 4, MASONRY, rng) + course(4, 0.2, 0.7, 3, TRIM, rng).at(y=0.45)
    return stones + footing(rng)


def column(height: float, rng: Generator) -> Model:
    rows = round(height / 0.75)
    shaft = (
        block((1.1, height / rows, 1.1), MASONRY.varied(rng), 0.1)
        .turned(y=rng.uniform(-4, 4))
        .at(y=(row + 0.5) * height / rows)
        for row in range(rows)
    )
    ends = block((1.4, 1.8, 1.4), MASONRY, 0.1).at(y=-0.5) + block(
        (1.25, 0.3, 1.25), TRIM, 0.08, 1.15
    ).at(y=height)
    return join(shaft) + ends


def pillar(rng: Generator) -> Model:
    return column(3.6, rng) + block((1.0, 0.4, 1.0), TRIM, taper=0.3).at(y=3.95)


def post(rng: Generator) -> Model:
    return column(0.95, rng)


def bridge(rng: Generator) -> Model:
    rail = course(4, 0.4, 0.45, 4, TRIM, rng) + course(4, 0.7, 0.6, 3, MASONRY, rng).at(y=-0.7)
    return floor(rng) + rail.turned(y=90).at(2).paired()


def arch(rng: Generator) -> Model:
    stones = (
        block((0.78, 0.8, 1.0), TRIM.varied(rng), 0.08, 1.3).at(y=2).turned(z=angle).at(y=2.2)
        for angle in np.linspace(-78, 78, 7)
    )
    return (
        join(stones)
        + column(2.25, rng).at(2.1).paired()
        + block((0.4, 0.6, 1.15), GOLD, taper=1.5).at(y=4.3)
    )


def portcullis(_: Generator) -> Model:
    bars = (
        drum(4, [(0.1, 0), (0.1, 2.0), (0.01, 2.45)], IRON).at(x) for x in np.linspace(-1.5, 1.5, 7)
    )
    rails = (block((3.6, 0.16, 0.2), IRON).at(y=y) for y in (0.6, 1.7))
    seal = block((0.5, 0.5, 0.28), GOLD).turned(z=45) + block((0.26, 0.26, 0.36), EMBER).turned(
        z=45
    )
    return join(bars) + join(rails) + seal.at(y=1.15)


def doorway(rng: Generator) -> Model:
    """The way down: an arch with a glow deep inside it."""
    inside = block((3.6, 3.9, 0.2), SHADOW).at(0, 1.9, -0.45)
    runes = (
        block((0.16, 0.34, 0.1), EMBER).at(y=2, z=0.54).turned(z=a).at(y=2.2)
        for a in (-78, -52, -26, 26, 52, 78)
    )
    steps = (block((3.0 - 0.5 * n, 0.1, 0.1), LAVA).at(0, 0.2 + 0.3 * n, -0.3) for n in range(5))
    return arch(rng) + inside + join(runes) + join(steps) + footing(rng)


def lava(rng: Generator) -> Model:
    """Its seeds repeat on all sides, so that tiles of it fit together."""
    seeds = scattered(32, 14, rng)
    around = [seeds + shift for shift in product((-32, 0, 32), repeat=2) if any(shift)]
    return plates(seeds, around, 0.26, CRUST, rng) + block((32, 0.4, 32), LAVA, 0.001).at(y=-0.27)


def spire(rng: Generator) -> Model:
    """A stack of rock that rises from the deep."""
    stacks = (
        drum(6, [(1.9, -18), (1.25, -0.3), (1.0, 0)], CLIFF.varied(rng))
        .turned(y=rng.uniform(0, 60))
        .at(x, y, z)
        for x, y, z in ((0, 0, 0), (1.7, -1.6, 0.7), (-1.3, -2.8, 1.3), (0.3, -4.4, 2.3))
    )
    return join(stacks) + rock((1, 0.7, 0.9), CLIFF, rng).at(1.7, -1.4, 0.7)


def crystals(rng: Generator) -> Model:
    shard = drum(5, [(0.16, 0), (0.24, 1.0), (0.01, 1.4)], CRYSTAL)
    cluster = (
        shard.scaled(rng.uniform(0.45, 0.95)).turned(x=rng.uniform(20, 50), y=60 * n)
        for n in range(6)
    )
    return shard.scaled(1.3) + join(cluster) + rock((1.3, 0.6, 1.3), CLIFF, rng)


PIECES = (
    floor,
    mossy_floor,
    hot_floor,
    wall,
    parapet,
    pillar,
    post,
    bridge,
    arch,
    portcullis,
    doorway,
    lava,
    spire,
    crystals,
)
