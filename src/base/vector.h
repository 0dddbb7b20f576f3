#pragma once

/* Compiles a function's plain loops for AVX-512 and AVX2 as well, and picks at run time the widest
 * copy that the processor has. All give the same bits, which a test checks against a build with
 * VEIL_PLAIN. On Arm the one copy uses NEON, which every 64-bit core has. The thread sanitizer
 * cannot start with such functions. */
#if defined(__x86_64__) && !defined(VEIL_PLAIN) && !defined(__clang__) &&                          \
    !defined(__SANITIZE_THREAD__)
#define VEIL_VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define VEIL_VECTORISED
#endif

enum {
    VEIL_LANES = 8,
    VEIL_CACHE_LINE = 64, /* bytes; a vector that straddles two lines takes twice as long */
};

/* For loops that the compiler does not vectorise well by itself. It may point into any floats. */
typedef float VeilLanes
    __attribute__((vector_size(VEIL_LANES * sizeof(float)), aligned(4), may_alias));
