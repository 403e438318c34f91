"""The movements that all figures share. A figure faces +Z, with its right hand at -X."""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import PchipInterpolator

from solids import Floats, Point

Pose = dict[str, Point]
"""Each bone's turn in degrees, and the `shift` of the hips in their own height."""


@dataclass(frozen=True)
class Clip:
    """Poses by their times in seconds."""

    keys: dict[float, Pose]

    def times(self) -> Floats:
        length = max(self.keys)
        return np.linspace(0, length, min(round(length * 40), 40) + 1)

    def track(self, name: str) -> Floats:
        values = [pose.get(name, (0, 0, 0)) for pose in self.keys.values()]
        curve = PchipInterpolator(list(self.keys), np.array(values, float))
        return np.asarray(curve(self.times()), float)


def pose(**parts: Point) -> Pose:
    """The stance, but for these parts."""
    stance: Pose = {
        "arm_l": (-20, 0, 14),
        "arm_r": (-25, 0, -18),
        "hand_r": (-15, 0, 0),
        "leg_l": (0, 8, 5),
        "leg_r": (0, -8, -5),
        "cape": (8, 0, 0),
    }
    return stance | parts


def stride(side: float) -> Pose:
    return pose(
        shift=(0, -0.08, 0),
        spine=(14, 12 * side, 0),
        head=(-8, -9 * side, 0),
        leg_l=(-52 * side, 0, 0),
        leg_r=(52 * side, 0, 0),
        arm_l=(40 * side - 10, 0, 16),
        arm_r=(-28 * side - 15, 0, -22),
        cape=(42, 0, 9 * side),
    )


def sweep(heading: float, lean: float = 10) -> Pose:
    """The weapon is held out level, in this direction."""
    return pose(
        shift=(0, -0.12, 0.1),
        spine=(lean, 0.55 * heading, 0),
        head=(0, -0.35 * heading, 0),
        arm_r=(-88, 0.45 * heading, 0),
        hand_r=(78, 0, 0),
        arm_l=(20, 0, 35),
        leg_l=(-28, 0, 8),
        leg_r=(26, 0, -8),
        cape=(38, 0, -0.2 * heading),
    )


def tumble(degrees: float) -> Pose:
    tucked = pose(spine=(45, 0, 0), head=(25, 0, 0), leg_l=(-75, 0, 0), leg_r=(-75, 0, 0))
    return tucked | {"hips": (degrees, 0, 0), "shift": (0, 0.25, 0)}


def lying(degrees: float) -> Pose:
    sprawl = pose(arm_l=(0, 0, 80), arm_r=(0, 0, -70), hand_r=(80, 0, 0), head=(0, 35, 0))
    return sprawl | {"hips": (degrees, 0, 0), "shift": (0, -0.45, 0)}


STAND = pose()
BREATHE = pose(shift=(0, -0.04, 0), spine=(4, 0, 0), head=(-3, 0, 0), cape=(14, 0, 3))
BOUND = pose(shift=(0, 0.16, 0), spine=(10, 0, 0), head=(-6, 0, 0), cape=(62, 0, 0))
RAISED = pose(
    spine=(-24, -20, 0),
    arm_r=(-170, 0, -12),
    hand_r=(35, 0, 0),
    arm_l=(-50, 0, 45),
    head=(12, 0, 0),
)
STRUCK = sweep(20, lean=32) | {"arm_r": (-75, 10, 0), "hand_r": (52, 0, 0)}
HAILING = pose(
    spine=(-14, 0, 0), head=(-16, 0, 0), arm_l=(0, 0, 135), arm_r=(-150, 0, -25), hand_r=(55, 0, 0)
)
POINTING = pose(spine=(16, 25, 0), arm_r=(-80, 0, 0), hand_r=(40, 0, 0), arm_l=(25, 0, 35))
ROUND: Pose = {"hips": (0, 360, 0)}

CLIPS = {
    "Idle": Clip({0: STAND, 0.9: BREATHE, 1.8: STAND}),
    "Run": Clip({0: stride(1), 0.13: BOUND, 0.26: stride(-1), 0.39: BOUND, 0.52: stride(1)}),
    "Slash": Clip({0: sweep(-80), 0.06: sweep(-115), 0.17: sweep(85), 0.34: sweep(95)}),
    "Backslash": Clip({0: sweep(90), 0.06: sweep(105), 0.17: sweep(-100), 0.34: sweep(-110)}),
    "Whirl": Clip(
        {0: sweep(-100), 0.08: sweep(-120), 0.34: sweep(-40) | ROUND, 0.5: STAND | ROUND}
    ),
    "Roll": Clip({0: tumble(20), 0.3: tumble(320), 0.4: pose(hips=(360, 0, 0))}),
    "Strike": Clip({0: STAND, 0.3: RAISED, 0.5: RAISED, 0.6: STRUCK, 0.85: STRUCK, 1.2: STAND}),
    "Cast": Clip({0: STAND, 0.3: HAILING, 0.5: HAILING, 0.6: POINTING, 0.85: POINTING, 1.2: STAND}),
    "Flinch": Clip({0: {}, 0.05: {"spine": (-30, 0, 0), "head": (-25, 0, 0)}, 0.3: {}}),
    "Fall": Clip({0: STAND, 0.35: lying(-92), 0.45: lying(-80), 0.6: lying(-88)}),
    "Rise": Clip({0: lying(-88), 0.45: tumble(10), 0.8: STAND}),
    "Cheer": Clip({0: HAILING, 0.3: HAILING | {"shift": (0, 0.7, 0)}, 0.6: HAILING}),
}
