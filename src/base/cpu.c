/* Asks the processor which instruction sets it has. */
#include "base/cpu.h"

#include "base/os/text.h"

#include <stdlib.h>

static cpu_path best_path(void) {
#ifdef ISLET_WIDE_KERNELS
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__builtin_cpu_supports("bmi") || !__builtin_cpu_supports("bmi2"))
        return CPU_BASELINE;
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
        return CPU_AVX512;
    return CPU_AVX2;
#else
    return CPU_BASELINE;
#endif
}

cpu_path cpu_detect(void) {
    cpu_path best = best_path();
    const char *wanted = getenv("ISLET_CPU");
    for (cpu_path path = CPU_BASELINE; wanted && path < best; path++)
        if (strcasecmp(wanted, cpu_name(path)) == 0)
            return path;
    return best;
}

const char *cpu_name(cpu_path path) {
    static const char *const names[] = {"baseline", "avx2", "avx512"};
    return names[path];
}
