/* Run-time choice of instruction set. Each *_kernel.c file is compiled once for each set, and names
 * its entry points with KERNEL(); callers choose among them with KERNEL_FOR(). */
#pragma once

typedef enum cpu_path { CPU_BASELINE, CPU_AVX2, CPU_AVX512 } cpu_path;

/* The best that this processor runs, unless ISLET_CPU names a lesser one. */
cpu_path cpu_detect(void);
const char *cpu_name(cpu_path path);

#ifndef KERNEL_SET
#define KERNEL_SET baseline
#endif
#define KERNEL_JOIN(name, set) name##_##set
#define KERNEL_IN(name, set) KERNEL_JOIN(name, set)
#define KERNEL(name) KERNEL_IN(name, KERNEL_SET)

/* `type` is a function type. */
#define DECLARE_KERNEL(type, name) type name##_baseline, name##_avx2, name##_avx512

#ifdef ISLET_WIDE_KERNELS
#define KERNEL_FOR(path, name) \
    ((path) == CPU_AVX512 ? name##_avx512 : (path) == CPU_AVX2 ? name##_avx2 : name##_baseline)
#else
#define KERNEL_FOR(path, name) ((void)(path), name##_baseline)
#endif
