/* What a blast costs a game that draws the chunks' meshes itself, against meshing the whole world.
 */
#pragma once

void bench_chunk_meshes(void);
