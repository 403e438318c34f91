"""Writes a model as binary glTF. It has no normals, which glTF takes to mean flat faces."""

import json
import struct
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from clips import Clip
from palette import Finish
from solids import Model, Point, Solid, rotation

Json = dict[str, Any]
Rig = Mapping[str, tuple[str | None, Point]]
"""Each bone's parent, and its pivot in the model. The root comes first."""

COMPONENT_TYPES = {"u1": 5121, "u2": 5123, "f4": 5126}
TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
STRENGTH = "KHR_materials_emissive_strength"


class Writer:
    """A glTF document and its one buffer."""

    def __init__(self) -> None:
        self.data = bytearray()
        self.json: Json = {"asset": {"version": "2.0"}, "extensionsUsed": [STRENGTH], "scene": 0}

    def add(self, kind: str, item: Json) -> int:
        self.json.setdefault(kind, []).append(item)
        return len(self.json[kind]) - 1

    def accessor(self, values: ArrayLike, dtype: str, normalized: bool = False) -> int:
        rows = np.asarray(values).astype("<" + dtype)
        rows = rows.reshape(len(rows), -1)
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": rows.nbytes}
        self.data += rows.tobytes() + bytes(-rows.nbytes % 4)
        accessor = {
            "bufferView": self.add("bufferViews", view),
            "componentType": COMPONENT_TYPES[dtype],
            "normalized": normalized,
            "type": TYPES[rows.shape[1]],
            "count": len(rows),
            "min": rows.min(axis=0).tolist(),
            "max": rows.max(axis=0).tolist(),
        }
        return self.add("accessors", accessor)

    def material(self, finish: Finish) -> int:
        surface = {"metallicFactor": finish.metallic, "roughnessFactor": finish.roughness}
        material = {
            "name": finish.name,
            "pbrMetallicRoughness": surface,
            "emissiveFactor": finish.glow,
            "extensions": {STRENGTH: {"emissiveStrength": finish.strength}},
        }
        return self.add("materials", material)

    def primitive(self, solids: list[Solid], bones: list[str]) -> Json:
        counts = [len(solid.points) for solid in solids]
        starts = np.cumsum([0, *counts[:-1]])
        corners = [s.triangles().ravel() + start for s, start in zip(solids, starts, strict=True)]
        colors = np.insert(np.concatenate([solid.colors() for solid in solids]), 3, 1, axis=1)
        attributes = {
            "POSITION": self.accessor(np.concatenate([s.points for s in solids]), "f4"),
            "COLOR_0": self.accessor(colors * 65535, "u2", normalized=True),
        }
        if bones:
            joints = np.repeat([[bones.index(s.bone), 0, 0, 0] for s in solids], counts, axis=0)
            attributes["JOINTS_0"] = self.accessor(joints, "u1")
            weights = [[255, 0, 0, 0]] * len(joints)
            attributes["WEIGHTS_0"] = self.accessor(weights, "u1", normalized=True)
        return {
            "attributes": attributes,
            "indices": self.accessor(np.concatenate(corners), "u2"),
            "material": self.material(solids[0].paint.finish),
        }

    def skin(self, rig: Rig) -> int:
        """Adds the bones, which must be the first nodes."""
        bones = list(rig)
        for name, (parent, pivot) in rig.items():
            offset = np.subtract(pivot, rig[parent][1] if parent else 0)
            node = self.add("nodes", {"name": name, "translation": offset.tolist()})
            if parent:
                self.json["nodes"][bones.index(parent)].setdefault("children", []).append(node)
        unbind = np.tile(np.eye(4), (len(bones), 1, 1))
        unbind[:, 3, :3] = -np.array([pivot for _, pivot in rig.values()])
        joints = list(range(len(bones)))
        matrices = self.accessor(unbind, "f4")
        return self.add("skins", {"joints": joints, "inverseBindMatrices": matrices})

    def animation(self, name: str, clip: Clip, rig: Rig) -> None:
        times = self.accessor(clip.times(), "f4")
        turns = [rotation(clip.track(bone.replace(".", "_"))).as_quat() for bone in rig]
        tracks = [(node, "rotation", values) for node, values in enumerate(turns)]
        root = np.array(next(iter(rig.values()))[1])
        tracks.append((0, "translation", root + clip.track("shift") * root[1]))
        samplers = [{"input": times, "output": self.accessor(v, "f4")} for _, _, v in tracks]
        channels = [
            {"sampler": nth, "target": {"node": node, "path": path}}
            for nth, (node, path, _) in enumerate(tracks)
        ]
        self.add("animations", {"name": name, "samplers": samplers, "channels": channels})

    def to_bytes(self) -> bytes:
        text = json.dumps(self.json | {"buffers": [{"byteLength": len(self.data)}]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.data), b"BIN") + self.data
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def write(
    path: Path, model: Model, rig: Rig | None = None, clips: Mapping[str, Clip] | None = None
) -> None:
    """With a rig, each solid follows the bone that it is on."""
    writer = Writer()
    finishes = dict.fromkeys(solid.paint.finish for solid in model.solids)
    groups = [[s for s in model.solids if s.paint.finish == finish] for finish in finishes]
    primitives = [writer.primitive(group, list(rig or ())) for group in groups]
    node = {"name": path.stem, "mesh": writer.add("meshes", {"primitives": primitives})}
    if rig:
        node["skin"] = writer.skin(rig)
        for name, clip in (clips or {}).items():
            writer.animation(name, clip, rig)
    writer.add("scenes", {"nodes": sorted({0, writer.add("nodes", node)})})
    path.write_bytes(writer.to_bytes())
