"""The effects, and three pieces of music in D minor."""

from collections.abc import Iterator, Sequence

from solids import Floats
from synth import bell, bowed, envelope, hiss, in_a_cave, looped, mix, pluck, thump, tone


def chime(notes: Sequence[int], gap: float) -> Floats:
    return mix((nth * gap, bell(note, 0.9)) for nth, note in enumerate(notes))


def clatter(low: float, count: int) -> Floats:
    return mix(
        (
            0.03 * n**1.25,
            hiss(low + 370 * (n % 3), 1.4 * low + 700 + 450 * (n % 4), 0.07) / (1 + n / 3),
        )
        for n in range(count)
    )


def effects() -> dict[str, Floats]:
    dry = {
        "step": mix([(0, thump(130, 70, 0.07)), (0, 0.5 * hiss(600, 2200, 0.05))]),
        "swing": hiss(700, 3800, 0.2, attack=0.09),
        "roll": hiss(200, 1100, 0.36, attack=0.12),
        "hit": mix(
            [(0, thump(210, 55, 0.16)), (0, hiss(1200, 6000, 0.09)), (0, 0.2 * bell(93, 0.2))]
        ),
        "hurt": mix([(0, tone(260, 90, 0.3, 6) * envelope(0.3)), (0, hiss(300, 1800, 0.15))]),
        "bones": clatter(900, 8),
        "pot": mix([(0, clatter(2400, 7)), (0, thump(320, 180, 0.1))]),
        "bolt": mix([(0, thump(1100, 240, 0.35)), (0, 0.4 * hiss(2000, 6000, 0.3, 0.04))]),
        "slam": mix(
            [(0, 2 * thump(95, 28, 0.8)), (0, hiss(60, 900, 0.9)), (0.1, 0.4 * clatter(500, 8))]
        ),
        "roar": tone(95, 48, 1.5, 24) * envelope(1.5, 0.25, 1) * (1 + 0.5 * tone(31, 19, 1.5)),
        "gate": mix(
            [*((0.09 * n, hiss(250, 1300, 0.1)) for n in range(9)), (0.85, thump(90, 40, 0.4))]
        ),
        "heal": chime((81, 86), 0.08),
        "kindle": mix([(0, 2 * hiss(120, 1400, 0.9, 0.15)), (0.1, chime((62, 69, 74, 77), 0.11))]),
        "return": chime((86, 81, 77, 74), 0.05),
        "win": chime((62, 66, 69, 74, 69, 74, 78, 81, 86), 0.16),
    }
    return {name: in_a_cave(sound, 0.22, 0.7) for name, sound in dry.items()}


CHORDS = [(50, 57, 62, 65), (46, 53, 58, 62), (43, 55, 58, 62), (45, 52, 57, 61)]
# For each of eight bars, its notes by the beats on which they start.
TUNE: list[dict[float, int]] = [
    {0: 74, 2: 77, 3: 76}, {0: 74, 2: 70}, {0: 70, 1.5: 72, 2: 74, 3: 79}, {0: 76},
    {0: 81, 2: 77, 3: 79}, {0: 77, 2: 74}, {0: 79, 1.5: 77, 2: 74, 3: 70}, {0: 73, 2: 69},
]  # fmt: skip


def score(beat: float, drive: int) -> Iterator[tuple[float, Floats]]:
    """Sixteen bars. A `drive` of 1 adds drums, and 2 a running bass."""
    for bar in range(16):
        start, chord = 4 * beat * bar, CHORDS[bar % 4]
        for note in chord:
            yield start, 0.13 * bowed(note, 5 * beat, beat)
        for eighth, voice in enumerate((0, 1, 2, 3, 2, 1, 3, 1)):
            yield start + eighth * beat / 2, 0.2 * pluck(chord[voice] + 12 * (voice > 0), 1.2)
            if drive == 2:
                yield start + eighth * beat / 2, 0.5 * bowed(chord[0] - 12, beat / 2, 0.01)
        if bar >= 8 or drive != 1:
            for when, note in TUNE[bar % 8].items():
                lead = bowed(note - 12, 2 * beat, 0.04) if drive == 2 else bell(note, 2.5)
                yield start + when * beat, 0.3 * lead
        for when in [(), (0, 1.5, 2), (0, 0.75, 1.5, 2, 2.75, 3.5)][drive]:
            yield start + when * beat, 0.7 * thump(120, 42, 0.4)
        for when in [(), (3,), (1, 3)][drive]:
            yield start + when * beat, 0.25 * hiss(900, 6000, 0.2)


def music() -> dict[str, Floats]:
    pieces = {"camp": (0.8, 0), "descent": (0.6, 1), "warden": (0.42, 2)}
    return {
        name: looped(in_a_cave(mix(score(beat, drive)), 0.5, 2.5), 64 * beat)
        for name, (beat, drive) in pieces.items()
    }
