"""Writes a hill as bare samples, or as an uncompressed EXR image.

write_samples.py FILE WIDTH DEPTH CODE LOW HIGH [whole [CHANNEL,...]]

CODE is that of the struct module, such as >h. `whole` rounds floats. An EXR image has the hill in
its last channel, and 1 in the others.
"""

import math
import struct
import sys


def hill(width: int, depth: int, low: float, high: float) -> list[list[float]]:
    """Lopsided, so that no flip or turn leaves it the same."""
    across = [math.sin(0.2 + 2.2 * x / width) for x in range(width)]
    down = [math.sin(0.7 + 2.2 * z / depth) for z in range(depth)]
    least, most = min(across) * min(down), max(across) * max(down)
    return [[low + (a * d - least) / (most - least) * (high - low) for a in across] for d in down]


def pack(code: str, row: list[float]) -> bytes:
    return struct.pack(f"{code[0]}{len(row)}{code[1]}", *row)


def exr(rows: list[list[float]], code: str, channels: list[str]) -> bytes:
    width, depth = len(rows[0]), len(rows)
    west, north = 3, -2  # an image need not start at 0, 0
    window = struct.pack("<4i", west, north, west + width - 1, north + depth - 1)
    layout = struct.pack("<4i", 1 if code == "<e" else 2, 0, 1, 1)
    attributes = [
        ("channels", "chlist", b"".join(f"{c}\0".encode() + layout for c in channels) + b"\0"),
        ("compression", "compression", b"\0"),
        ("dataWindow", "box2i", window),
        ("displayWindow", "box2i", window),
        ("lineOrder", "lineOrder", b"\0"),
        ("pixelAspectRatio", "float", struct.pack("<f", 1)),
        ("screenWindowCenter", "v2f", bytes(8)),
        ("screenWindowWidth", "float", struct.pack("<f", 1)),
    ]
    header = b"v/1\x01\x02\0\0\0"
    for name, kind, value in attributes:
        header += f"{name}\0{kind}\0".encode() + struct.pack("<i", len(value)) + value
    header += b"\0"
    lines = [pack(code, [1.0] * width * (len(channels) - 1) + row) for row in rows]
    chunks = [struct.pack("<2i", north + z, len(line)) + line for z, line in enumerate(lines)]
    offsets = [len(header) + 8 * depth + z * len(chunks[0]) for z in range(depth)]
    return header + struct.pack(f"<{depth}Q", *offsets) + b"".join(chunks)


def main(path: str, width: str, depth: str, code: str, low: str, high: str, *rest: str) -> None:
    rows = hill(int(width), int(depth), float(low), float(high))
    if rest or code[1] not in "ef":
        rows = [[round(height) for height in row] for row in rows]
    with open(path, "wb") as file:
        if path.endswith(".exr"):
            file.write(exr(rows, code, rest[1].split(",")))
        else:
            file.writelines(pack(code, row) for row in rows)


main(*sys.argv[1:])
