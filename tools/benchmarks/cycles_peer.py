"""The photo suite's peer: Cycles on two threads. Blender runs it, with a scene's JSON file.

Each line on stdin is a number of samples, a seed and a path. It renders, writes the linear pixels
there as RGBA floats, bottom row first, and prints "rendered" and the seconds that Cycles took.
"""

import array
import json
import math
import os
import sys
import time
from typing import Any

import bpy
from mathutils import Matrix, Vector


def add_object(data: Any) -> Any:
    thing = bpy.data.objects.new("", data)
    bpy.context.scene.collection.objects.link(thing)
    return thing


def matt_material(colour: list[float], glow: float) -> Any:
    material = bpy.data.materials.new("")
    material.use_nodes = True
    nodes, links = material.node_tree.nodes, material.node_tree.links
    shader = nodes.new("ShaderNodeBsdfDiffuse")
    shader.inputs["Color"].default_value = (*colour, 1)
    if glow > 0:
        emission, both = nodes.new("ShaderNodeEmission"), nodes.new("ShaderNodeAddShader")
        emission.inputs["Color"].default_value = (*colour, 1)
        emission.inputs["Strength"].default_value = glow
        links.new(shader.outputs[0], both.inputs[0])
        links.new(emission.outputs[0], both.inputs[1])
        shader = both
    links.new(shader.outputs[0], nodes["Material Output"].inputs["Surface"])
    return material


def add_mesh(given: dict[str, Any]) -> None:
    """A quad is its material's number, and then its four corners."""
    quads = given["quads"]
    mesh = bpy.data.meshes.new("")
    corners = [quad[i:i + 3] for quad in quads for i in (1, 4, 7, 10)]
    mesh.from_pydata(corners, [], [range(4 * i, 4 * i + 4) for i in range(len(quads))])
    for material in given["materials"]:
        mesh.materials.append(matt_material(material[:3], material[3]))
    mesh.polygons.foreach_set("material_index", [quad[0] for quad in quads])
    add_object(mesh)


def add_light(given: dict[str, Any]) -> None:
    world = bpy.context.scene.world = bpy.data.worlds.new("")
    world.use_nodes = True
    world.node_tree.nodes["Background"].inputs["Color"].default_value = (*given["sky"], 1)
    brightest = max(given["sun_colour"])
    if brightest > 0:
        sun = bpy.data.lights.new("", "SUN")
        sun.color = [channel / brightest for channel in given["sun_colour"]]
        sun.energy = math.pi * brightest
        sun.angle = 2 * given["sun_radius"]
        add_object(sun).rotation_euler = Vector(given["sun"]).to_track_quat("Z", "Y").to_euler()


def add_camera(given: dict[str, Any]) -> None:
    lens = bpy.data.cameras.new("")
    lens.sensor_fit = "VERTICAL"
    lens.angle_y = math.radians(given["fov"])
    lens.clip_end = 1e4
    camera = bpy.context.scene.camera = add_object(lens)
    axes = Matrix((given["right"], given["up"], -Vector(given["forward"])))
    camera.matrix_world = Matrix.Translation(given["eye"]) @ axes.transposed().to_4x4()


def set_up_cycles(given: dict[str, Any]) -> None:
    render, cycles = bpy.context.scene.render, bpy.context.scene.cycles
    render.engine = "CYCLES"
    render.resolution_x, render.resolution_y = given["width"], given["height"]
    render.threads_mode, render.threads = "FIXED", 2
    render.use_persistent_data = True
    render.use_compositing = render.use_sequencer = False
    render.image_settings.file_format, render.image_settings.color_depth = "OPEN_EXR", "32"
    cycles.use_denoising = cycles.use_adaptive_sampling = False
    cycles.max_bounces = cycles.diffuse_bounces = given["bounces"]
    cycles.pixel_filter_type, cycles.filter_width = "BOX", 1


def render_to(path: str, samples: int, seed: int) -> float:
    bpy.context.scene.cycles.samples, bpy.context.scene.cycles.seed = samples, seed
    start = time.perf_counter()
    bpy.ops.render.render()
    seconds = time.perf_counter() - start
    bpy.data.images["Render Result"].save_render(path + ".exr")
    image = bpy.data.images.load(path + ".exr")
    with open(path + ".part", "wb") as file:
        array.array("f", image.pixels[:]).tofile(file)
    os.replace(path + ".part", path)
    bpy.data.images.remove(image)
    os.remove(path + ".exr")
    return seconds


def main() -> None:
    with open(sys.argv[-1], encoding="utf-8") as file:
        given = json.load(file)
    bpy.ops.wm.read_factory_settings(use_empty=True)
    for step in (add_mesh, add_light, add_camera, set_up_cycles):
        step(given)
    for line in sys.stdin:
        samples, seed, path = line.rstrip("\n").split(" ", 2)
        print("\nrendered", render_to(path, int(samples), int(seed)), flush=True)


if __name__ == "__main__":
    main()
