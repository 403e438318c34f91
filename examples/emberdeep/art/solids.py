"""Faceted convex solids, from which every model is put together."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from palette import Paint

Floats = NDArray[np.float64]
Point = tuple[float, float, float]


@dataclass(frozen=True)
class Solid:
    """The hull of some points. It darkens towards its foot, as if painted."""

    points: Floats
    paint: Paint
    bone: str = ""

    def triangles(self) -> NDArray[np.int32]:
        """Indices of its points, anticlockwise from outside."""
        hull = ConvexHull(self.points)
        a, b, c = self.points[hull.simplices].transpose(1, 0, 2)
        inward = (np.cross(b - a, c - a) * hull.equations[:, :3]).sum(axis=1) < 0
        return np.where(inward[:, None], hull.simplices[:, ::-1], hull.simplices)

    def colors(self) -> Floats:
        """The linear colour of each point."""
        height = self.points[:, 1]
        depth = (height.max() - height) / np.ptp(height)
        return np.outer(1 - self.paint.shade * depth, self.paint.linear())


@dataclass(frozen=True)
class Model:
    """Solids that move as one. Add two to join them."""

    solids: tuple[Solid, ...] = ()

    def __add__(self, other: Model) -> Model:
        return Model(self.solids + other.solids)

    def _mapped(self, change: Callable[[Floats], Floats]) -> Model:
        return Model(tuple(replace(s, points=change(s.points)) for s in self.solids))

    def at(self, x: float = 0, y: float = 0, z: float = 0) -> Model:
        return self._mapped(lambda points: points + (x, y, z))

    def turned(self, x: float = 0, y: float = 0, z: float = 0) -> Model:
        return self._mapped(rotation((x, y, z)).apply)

    def scaled(self, factor: float | Point) -> Model:
        return self._mapped(lambda points: points * factor)

    def mirrored(self) -> Model:
        return self.scaled((-1, 1, 1))

    def paired(self) -> Model:
        """With its mirror image in X."""
        return self + self.mirrored()

    def around(self, count: int) -> Model:
        """Repeated evenly round Y."""
        return join(self.turned(y=360 * nth / count) for nth in range(count))

    def on(self, bone: str) -> Model:
        return Model(tuple(replace(solid, bone=bone) for solid in self.solids))


def rotation(degrees: ArrayLike) -> Rotation:
    """Turns about X, then Z, then Y, so that Y is always the heading."""
    return Rotation.from_euler("xzy", np.asarray(degrees, float)[..., [0, 2, 1]], degrees=True)


def join(models: Iterable[Model]) -> Model:
    return sum(models, Model())


def hull(points: ArrayLike, paint: Paint) -> Model:
    return Model((Solid(np.asarray(points, float), paint),))


def block(size: Point, paint: Paint, bevel: float = 0.04, taper: float = 1) -> Model:
    """A chamfered box round the origin, whose top is `taper` times as wide as its foot."""
    half = np.array(size) / 2
    inset = min(bevel, 0.6 * half.min()) * (1 - np.eye(3))
    points = np.concatenate([signs * (half - inset) for signs in product((-1, 1), repeat=3)])
    points[:, [0, 2]] *= np.interp(points[:, [1]], (-half[1], half[1]), (1, taper))
    return hull(points, paint)


def ring(sides: int, radius: float, y: float) -> Floats:
    angles = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    return np.stack([radius * np.sin(angles), np.full(sides, y), radius * np.cos(angles)], 1)


def drum(sides: int, profile: Sequence[tuple[float, float]], paint: Paint) -> Model:
    """The hull of rings round Y, each a radius and a height."""
    return hull(np.concatenate([ring(sides, *one) for one in profile]), paint)


def ball(radius: float, paint: Paint) -> Model:
    rings = [(0.45, -0.9), (0.95, -0.35), (0.95, 0.35), (0.45, 0.9)]
    return drum(8, [(radius * r, radius * y) for r, y in rings], paint)


def limb(joints: Sequence[tuple[Point, float]], paint: Paint) -> Model:
    """A bent rod through points, with a radius at each."""
    knob = ball(1, paint).solids[0].points[::2]
    ends = [knob * radius + point for point, radius in joints]
    return join(hull(np.concatenate(pair), paint) for pair in pairwise(ends))


def rock(size: Point, paint: Paint, rng: np.random.Generator) -> Model:
    directions = rng.normal(size=(22, 3))
    return hull(directions / np.linalg.norm(directions, axis=1)[:, None] * size / 2, paint)


def slab(outline: ArrayLike, thickness: float, paint: Paint, bevel: float = 0.05) -> Model:
    """A convex outline in X and Z, with its chamfered top at a height of 0."""
    edge = np.asarray(outline, float)
    inward = edge.mean(axis=0) - edge
    top = edge + bevel * inward / np.linalg.norm(inward, axis=1)[:, None]
    layers = [(top, 0), (edge, -0.7 * bevel), (edge, -thickness)]
    return hull(np.concatenate([np.insert(flat, 1, y, axis=1) for flat, y in layers]), paint)
