"""The surface suite's peer: VTK's Flying Edges on one thread.

Its arguments are a file of SIDE^3 floats, and SIDE. For each line on stdin it makes the surface
once, and prints the milliseconds that took, the triangles, and the volume enclosed.
"""

import sys
import time

from vtkmodules.vtkCommonCore import vtkSMPTools
from vtkmodules.vtkFiltersCore import vtkFlyingEdges3D, vtkMassProperties
from vtkmodules.vtkIOImage import vtkImageReader2


def read_volume(path: str, side: int) -> object:
    reader = vtkImageReader2()
    reader.SetFileName(path)
    reader.SetFileDimensionality(3)
    reader.SetDataScalarTypeToFloat()
    reader.SetDataExtent([0, side - 1] * 3)
    reader.FileLowerLeftOn()
    reader.Update()
    return reader.GetOutput()


def contour(volume: object) -> str:
    edges = vtkFlyingEdges3D()
    edges.SetInputData(volume)
    edges.SetValue(0, 0.0)
    edges.ComputeNormalsOn()
    edges.ComputeGradientsOff()
    edges.ComputeScalarsOff()
    start = time.perf_counter()
    edges.Update()
    milliseconds = 1000 * (time.perf_counter() - start)
    mass = vtkMassProperties()
    mass.SetInputData(edges.GetOutput())
    mass.Update()
    return f"{milliseconds} {edges.GetOutput().GetNumberOfCells()} {mass.GetVolume()}"


def main() -> None:
    vtkSMPTools.Initialize(1)
    volume = read_volume(sys.argv[1], int(sys.argv[2]))
    for _ in sys.stdin:
        print(contour(volume), flush=True)


if __name__ == "__main__":
    main()
