/* Islet: voxel islands, generated, edited, meshed and drawn. docs/library.md is the guide.
 *
 * Space is right-handed with Y up and north at -Z. Voxel (x, y, z) fills [x, x + 1) on each axis.
 * Colours are sRGB, written 0xAARRGGBB.
 *
 * Errors. A function that can fail returns NULL or false and fills in `error`, which may be NULL.
 * The library never prints and never exits.
 *
 * Ownership. A pointer that a function returns is yours to destroy, before the engine or world that
 * it was made from. Destroying NULL does nothing. A pointer that you pass is borrowed for the call
 * alone, unless the function says otherwise.
 *
 * Threads. Each function is marked with one of these. simulation.h and tasks.h add their own rules.
 *   [any]    Any thread, at any time.
 *   [reads]  Any number of threads at once, while none edits the world.
 *   [edits]  One thread, while no other uses the world or a scene of it.
 *   [draws]  As [reads], but one thread at a time for each renderer and each scene. With OpenGL it
 *            must be the thread where the renderer's context is current.
 *   [last]   One thread, when all other use of the thing has ended.
 *
 * Start each struct of options from its defaults function, and leave its `reserved` room as that
 * sets it: later versions put new fields there. */
#pragma once

#include <islet/building.h>
#include <islet/core.h>
#include <islet/edit.h>
#include <islet/files.h>
#include <islet/mesh.h>
#include <islet/query.h>
#include <islet/render.h>
#include <islet/simulation.h>
#include <islet/sky.h>
#include <islet/tasks.h>
#include <islet/world.h>
