"""The dam break of dam-break-64.json on the mantaflow inside Blender. Prints one JSON line.

    blender -b --factory-startup -t 1 --python manta_dam_break.py -- --res 64 --precond mic --rk 2

A 1 m box of res^3 cells, a 0.4 x 0.6 x 1 m column, 8 particles a cell, free-slip walls, 97% FLIP, and the same fixed
steps as the scene: 20 frames at 30 a second, each cut into res / 16 steps. No meshing and no output.
"""
import argparse
import json
import os
import sys
import tempfile
import time

import bpy

FRAMES, FPS = 20, 30
PRECONDITIONERS = {"none": 0, "mic": 1, "mg": 2}
INTEGRATORS = {1: 0, 2: 1, 4: 2}

parser = argparse.ArgumentParser()
parser.add_argument("--res", type=int, default=64)
parser.add_argument("--precond", choices=PRECONDITIONERS, default="mic")
parser.add_argument("--rk", type=int, choices=INTEGRATORS, default=2)
args = parser.parse_args(sys.argv[sys.argv.index("--") + 1 :] if "--" in sys.argv else [])

# Blender finishes setting up the manta module only once a fluid domain has been evaluated.
cache = tempfile.TemporaryDirectory(dir=bpy.app.tempdir)
modifier = bpy.data.objects["Cube"].modifiers.new("fluid", "FLUID")
modifier.fluid_type = "DOMAIN"
modifier.domain_settings.cache_directory = cache.name
modifier.domain_settings.resolution_max = 8
bpy.context.scene.frame_set(1)
import manta as m

cells = args.res
substeps = max(1, cells // 16)
dt = 1 / (FPS * substeps)

# mantaflow adds a wall cell on each side, and measures velocity in cells a step.
m.setDebugLevel(0)
solver = m.Solver(name="s", gridSize=m.vec3(cells + 2, cells + 2, cells + 2), dim=3)
solver.timestep = 1.0
flags, velocity, before = solver.create(m.FlagGrid), solver.create(m.MACGrid), solver.create(m.MACGrid)
weight, pressure = solver.create(m.VecGrid), solver.create(m.RealGrid)
particles = solver.create(m.BasicParticleSystem)
particle_velocity = particles.create(m.PdataVec3)
flags.initDomain(boundaryWidth=0)
corner = m.vec3(round(0.4 * cells) + 1, round(0.6 * cells) + 1, cells + 2)
flags.updateFromLevelset(m.Box(parent=solver, p0=m.vec3(0, 0, 0), p1=corner).computeLevelset())
m.sampleFlagsWithParticles(flags=flags, parts=particles, discretization=2, randomness=0.2)
gravity = m.vec3(0, -9.81 * dt * dt * cells, 0)

steps = FRAMES * substeps
started = time.perf_counter()
for _ in range(steps):
    particles.advectInGrid(flags=flags, vel=velocity, integrationMode=INTEGRATORS[args.rk], deleteInObstacle=False)
    m.mapPartsToMAC(vel=velocity, flags=flags, velOld=before, parts=particles, partVel=particle_velocity, weight=weight)
    m.extrapolateMACFromWeight(vel=velocity, distance=2, weight=weight)
    m.markFluidCells(parts=particles, flags=flags)
    m.addGravityNoScale(flags=flags, vel=velocity, gravity=gravity)
    m.setWallBcs(flags=flags, vel=velocity)
    m.solvePressure(
        flags=flags, vel=velocity, pressure=pressure, cgAccuracy=1e-3, preconditioner=PRECONDITIONERS[args.precond]
    )
    m.setWallBcs(flags=flags, vel=velocity)
    m.extrapolateMACSimple(flags=flags, vel=velocity)
    m.flipVelocityUpdate(
        vel=velocity, velOld=before, flags=flags, parts=particles, partVel=particle_velocity, flipRatio=0.97
    )
seconds = time.perf_counter() - started

print(json.dumps({"steps": steps, "particles": particles.pySize(), "seconds": seconds}), flush=True)
cache.cleanup()
os._exit(0)  # Skips mantaflow's teardown inside Blender.
