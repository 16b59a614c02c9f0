"""Imports meshes into Blender, each into an empty scene, and renders blender-FILE.png of each.

Run inside Blender by tools/open-exports, with: -- EX,EY,EZ,TX,TY,TZ WIDTHxHEIGHT FILE...
"""
import importlib
import math
import os
import sys
from typing import Any

bpy: Any = importlib.import_module("bpy")
mathutils: Any = importlib.import_module("mathutils")


def z_up(point: list[float]) -> Any:
    return mathutils.Vector((point[0], -point[2], point[1]))


def import_ply(path: str) -> None:
    """PLY has no materials, so this makes one that shows the vertex colours."""
    bpy.ops.import_mesh.ply(filepath=path)
    mesh = bpy.context.selected_objects[0]
    mesh.rotation_euler.x = math.pi / 2
    material = bpy.data.materials.new("Colours")
    material.use_nodes = True
    tree = material.node_tree
    colours, shader = tree.nodes.new("ShaderNodeVertexColor"), tree.nodes["Principled BSDF"]
    tree.links.new(colours.outputs["Color"], shader.inputs["Base Color"])
    tree.links.new(colours.outputs["Alpha"], shader.inputs["Alpha"])
    mesh.data.materials.append(material)


def import_file(path: str) -> None:
    if path.endswith(".glb"):
        # Debian 12's Blender uses a name that its NumPy has dropped.
        vars(importlib.import_module("numpy")).setdefault("bool", bool)
        bpy.ops.import_scene.gltf(filepath=path)
    elif path.endswith(".obj"):
        bpy.ops.wm.obj_import(filepath=path)
    else:
        import_ply(path)


def add_camera(numbers: list[float]) -> None:
    eye, target = z_up(numbers[:3]), z_up(numbers[3:])
    turn = (target - eye).to_track_quat("-Z", "Y").to_euler()
    bpy.ops.object.camera_add(location=eye, rotation=turn)
    camera = bpy.context.scene.camera = bpy.context.object
    camera.data.sensor_fit = "VERTICAL"
    camera.data.angle_y = math.radians(45)


def add_daylight() -> None:
    bpy.ops.object.light_add(type="SUN", rotation=(math.radians(40), 0, math.radians(-50)))
    bpy.context.object.data.energy = 2.5
    bpy.context.scene.world = bpy.data.worlds.new("Sky")
    bpy.context.scene.world.color = (0.35, 0.42, 0.5)


def render(size: str, path: str) -> None:
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.cycles.samples = 8
    scene.cycles.use_denoising = False
    scene.view_settings.view_transform = "Standard"  # the default, Filmic, dulls every colour
    scene.render.resolution_x, scene.render.resolution_y = map(int, size.split("x"))
    scene.render.filepath = os.path.abspath(path)
    bpy.ops.render.render(write_still=True)


def main() -> None:
    camera, size, *files = sys.argv[sys.argv.index("--") + 1:]
    for name in files:
        bpy.ops.wm.read_factory_settings(use_empty=True)
        import_file(os.path.abspath(name))
        add_camera([float(number) for number in camera.split(",")])
        add_daylight()
        render(size, f"blender-{name}.png")


main()
