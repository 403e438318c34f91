"""The hero and the three foes, each with its rig."""

import numpy as np

from glb import Rig
from palette import (
    BASALT,
    BONE,
    CLOTH,
    CRIMSON,
    EMBER,
    FROST,
    GOLD,
    IRON,
    LEATHER,
    ROBE,
    RUST,
    SHADOW,
    SOUL,
    STEEL,
    TRIM,
    WOOD,
)
from solids import Model, ball, block, drum, hull, join, limb, rock


def biped(hip: float, shoulder: float, width: float, hand: float) -> Rig:
    """By the heights of its joints, and how far its arms hang from the middle."""
    return {
        "hips": (None, (0, hip, 0)),
        "spine": ("hips", (0, hip + 0.08, 0)),
        "head": ("spine", (0, shoulder + 0.08, 0)),
        "cape": ("spine", (0, shoulder, -0.2)),
        "arm.l": ("spine", (width, shoulder, 0)),
        "arm.r": ("spine", (-width, shoulder, 0)),
        "hand.r": ("arm.r", (-width, hand, 0)),
        "leg.l": ("hips", (0.42 * width, hip, 0)),
        "leg.r": ("hips", (-0.42 * width, hip, 0)),
    }


def both(name: str, left: Model) -> Model:
    return left.on(f"{name}.l") + left.mirrored().on(f"{name}.r")


def knight() -> tuple[Model, Rig]:
    helm = drum(8, [(0.33, 1.08), (0.39, 1.2), (0.39, 1.5), (0.28, 1.68), (0.1, 1.74)], STEEL)
    helm += drum(8, [(0.41, 1.44), (0.41, 1.52)], GOLD)
    helm += block((0.46, 0.13, 0.16), SHADOW, 0.02).at(0, 1.35, 0.3)
    helm += block((0.1, 0.24, 0.1), SHADOW, 0.02).at(0, 1.24, 0.32)
    helm += block((0.09, 0.06, 0.04), EMBER, 0.01).at(0.12, 1.35, 0.375).paired()
    plume = [((0, 1.72, 0.1), 0.07), ((0, 1.92, -0.05), 0.15), ((0, 1.85, -0.38), 0.14)]
    helm += limb([*plume, ((0, 1.55, -0.6), 0.04)], CLOTH)

    chest = block((0.46, 0.46, 0.36), STEEL, 0.09, taper=1.25).at(y=0.83)
    chest += block((0.28, 0.4, 0.06), CLOTH, 0.02).at(0, 0.8, 0.2)
    chest += drum(8, [(0.3, 1.0), (0.35, 1.06), (0.26, 1.14)], CLOTH)
    waist = drum(8, [(0.34, 0.38), (0.26, 0.6)], CLOTH) + drum(
        8, [(0.29, 0.57), (0.29, 0.65)], LEATHER
    )
    waist += block((0.12, 0.11, 0.06), GOLD).at(0, 0.61, 0.27)
    hem = [(0.24, 1.04, -0.18), (0.24, 1.04, -0.26), (0.4, 0.3, -0.3), (0.16, 0.22, -0.42)]
    cape = hull([(side * x, y, z) for x, y, z in hem for side in (-1, 1)], CLOTH)

    arm = ball(0.19, STEEL).at(0.4, 0.99) + drum(8, [(0.2, 0.87), (0.2, 0.92)], GOLD).at(0.4)
    arm += limb([((0.4, 0.9, 0), 0.09), ((0.4, 0.65, 0), 0.1)], IRON) + ball(0.12, LEATHER).at(
        0.4, 0.58
    )
    shield = drum(8, [(0.3, 0), (0.3, 0.05)], GOLD) + drum(8, [(0.25, 0.04), (0.2, 0.09)], CLOTH)
    shield = (shield + ball(0.08, STEEL).at(y=0.09)).turned(z=-90, y=-25).at(0.52, 0.66, 0.06)
    leg = limb([((0.16, 0.48, 0), 0.11), ((0.16, 0.2, 0), 0.1)], IRON)
    leg += block((0.22, 0.2, 0.34), LEATHER, 0.06, taper=0.8).at(0.16, 0.1, 0.04)

    edge = [(0.035, 0, 0.16), (0, 0.11, 0.16), (0.035, 0, 1.0), (0, 0.13, 1.0), (0, 0, 1.28)]
    sword = hull([(s * x, s * y, z) for x, y, z in edge for s in (-1, 1)], STEEL)
    sword += block((0.08, 0.035, 0.7), EMBER, 0.01).at(z=0.58) + block((0.1, 0.42, 0.09), GOLD).at(
        z=0.15
    )
    sword += ball(0.06, GOLD).at(z=-0.16)

    body = helm.on("head") + chest.on("spine") + waist.on("hips") + cape.on("cape")
    body += (
        both("arm", arm) + both("leg", leg) + shield.on("arm.l") + sword.at(-0.4, 0.58).on("hand.r")
    )
    return body, biped(hip=0.5, shoulder=0.98, width=0.4, hand=0.58)


def skull() -> Model:
    """Round the origin, with dark eyes."""
    head = block((0.56, 0.46, 0.54), BONE, 0.14) + block((0.34, 0.16, 0.32), BONE).at(0, -0.26, 0.1)
    head += block((0.17, 0.17, 0.1), SHADOW).turned(z=14).at(0.13, -0.02, 0.235).paired()
    teeth = (block((0.02, 0.11, 0.02), SHADOW).at(x, -0.27, 0.26) for x in (-0.08, 0, 0.08))
    return head + join(teeth)


def rattler() -> tuple[Model, Rig]:
    head = skull() + block((0.08, 0.08, 0.04), FROST, 0.02).at(0.13, -0.02, 0.285).paired()
    ribs = [(0.2, 0.7), (0.25, 0.81), (0.27, 0.92)]
    chest = join(drum(6, [(r, y), (r, y + 0.06)], BONE) for r, y in ribs).scaled((1, 1, 0.75))
    chest += limb([((0, 0.55, 0), 0.06), ((0, 1.1, 0), 0.06)], BONE)
    chest += drum(6, [(0.14, 0.7), (0.18, 0.95)], SHADOW)
    rag = drum(5, [(0.28, 0.36), (0.2, 0.58)], CRIMSON)
    arm = ball(0.1, BONE).at(0.33, 0.96) + ball(0.09, BONE).at(0.33, 0.55)
    arm += limb([((0.33, 0.95, 0), 0.05), ((0.33, 0.58, 0), 0.055)], BONE)
    leg = limb([((0.14, 0.48, 0), 0.065), ((0.14, 0.08, 0), 0.055)], BONE)
    leg += block((0.15, 0.1, 0.28), BONE).at(0.14, 0.05, 0.06)
    blade = [(0.07, 0.3), (0.08, 0.95), (-0.24, 0.85), (-0.16, 0.3)]
    cleaver = hull([(x, y, z) for y, z in blade for x in (-0.03, 0.03)], RUST)
    cleaver += limb([((0, 0, -0.12), 0.045), ((0, 0, 0.4), 0.045)], WOOD)

    body = head.at(0, 1.38, 0.04).on("head") + chest.on("spine") + rag.on("hips") + both("leg", leg)
    body += both("arm", arm) + cleaver.at(-0.33, 0.55).on("hand.r")
    return body, biped(hip=0.5, shoulder=0.96, width=0.33, hand=0.55)


def acolyte() -> tuple[Model, Rig]:
    hood = ball(0.36, ROBE).at(y=1.42) + ball(0.26, SHADOW).at(0, 1.38, 0.15)
    hood += limb(
        [((0, 1.55, -0.03), 0.27), ((0, 1.92, -0.18), 0.11), ((0, 1.95, -0.5), 0.02)], ROBE
    )
    hood += block((0.1, 0.05, 0.04), SOUL, 0.01).turned(z=18).at(0.1, 1.41, 0.385).paired()
    chest = drum(8, [(0.26, 0.6), (0.34, 1.02), (0.2, 1.18)], ROBE)
    chest += drum(8, [(0.42, 0.98), (0.24, 1.16)], GOLD) + ball(0.08, SOUL).at(0, 0.88, 0.31)
    skirt = drum(8, [(0.5, 0.1), (0.27, 0.68)], ROBE) + drum(8, [(0.53, 0.04), (0.5, 0.13)], GOLD)
    arm = limb([((0.38, 1.0, 0), 0.1), ((0.38, 0.72, 0), 0.16)], ROBE) + ball(0.08, BONE).at(
        0.38, 0.56
    )
    staff = limb([((0, -0.45, 0), 0.035), ((0, 1.0, 0), 0.05)], WOOD) + ball(0.15, SOUL).at(y=1.25)
    staff += limb(
        [((0, 0.98, 0), 0.05), ((0.22, 1.2, 0), 0.04), ((0.12, 1.5, 0), 0.01)], GOLD
    ).paired()

    body = hood.on("head") + chest.on("spine") + skirt.on("hips") + both("arm", arm)
    body += staff.turned(x=50).at(-0.38, 0.56).on("hand.r")
    return body, biped(hip=0.55, shoulder=1.02, width=0.38, hand=0.56)


def warden() -> tuple[Model, Rig]:
    rng = np.random.default_rng(4)
    head = block((0.85, 0.8, 0.85), IRON, 0.18, taper=0.85).at(0, 3.15, 0.25)
    head += block((0.24, 0.1, 0.1), EMBER, 0.02).turned(z=20).at(0.19, 3.22, 0.63).paired()
    head += join(block((0.06, 0.2, 0.1), EMBER, 0.01).at(x, 2.96, 0.64) for x in (-0.14, 0, 0.14))
    horn = [((0.35, 3.35, 0.2), 0.2), ((0.85, 3.55, 0.25), 0.16), ((0.95, 4.0, 0.4), 0.1)]
    head += limb([*horn, ((0.7, 4.35, 0.55), 0.02)], BONE).paired()

    chest = block((1.35, 1.35, 1.05), TRIM, 0.25, taper=1.5).at(y=2.15)
    furnace = drum(6, [(0.52, 0), (0.46, 0.14)], GOLD) + drum(6, [(0.38, 0.1), (0.3, 0.2)], EMBER)
    chest += furnace.turned(x=96).at(0, 2.2, 0.6)
    chest += drum(8, [(0.55, 1.3), (0.62, 1.6)], EMBER)
    spike = drum(5, [(0.2, 0), (0.02, 0.95)], EMBER)
    chest += join(spike.turned(x=-45, z=-50 * x).at(x, 2.55, -0.45) for x in (-0.45, 0, 0.45))
    waist = drum(8, [(0.85, 0.85), (0.68, 1.3)], IRON) + drum(8, [(0.74, 1.24), (0.74, 1.4)], GOLD)
    waist += block((0.55, 0.8, 0.08), CRIMSON).turned(x=-14).at(0, 0.85, 0.8)

    arm = rock((1.3, 1.15, 1.3), TRIM, rng).at(1.25, 2.7) + ball(0.3, EMBER).at(1.25, 2.05)
    arm += drum(5, [(0.2, 0), (0.02, 0.7)], GOLD).turned(z=-30).at(1.4, 3.05)
    arm += block((0.72, 0.85, 0.72), BASALT, 0.16, taper=0.8).at(1.25, 1.5)
    arm += block((0.74, 0.16, 0.74), GOLD).at(1.25, 1.55)
    leg = ball(0.3, EMBER).at(0.52, 0.85) + block((0.75, 0.8, 0.95), BASALT, 0.15, 0.75).at(
        0.55, 0.4, 0.05
    )
    hammer = limb([((0, 0, -0.6), 0.1), ((0, 0, 2.0), 0.1)], IRON)
    hammer += block((0.85, 1.4, 0.85), IRON, 0.14).at(z=2.1)
    hammer += join(block((0.9, 0.13, 0.9), EMBER).at(0, y, 2.1) for y in (-0.38, 0.38))

    body = (
        head.on("head") + chest.on("spine") + waist.on("hips") + both("arm", arm) + both("leg", leg)
    )
    body += hammer.at(-1.25, 1.3).on("hand.r")
    return body, biped(hip=1.1, shoulder=2.65, width=1.25, hand=1.3)


FIGURES = (knight, rattler, acolyte, warden)
