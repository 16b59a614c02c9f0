/* The part of the files suite that shrinks a large elevation model, against GDAL. */
#pragma once

/* Call it while this process is still small: a child's peak memory starts at its parent's. */
void bench_dem(const char *folder);
