/* What moving instances add to a frame, in each real-time renderer. */
#pragma once

void bench_instances(void);
