/* Stream compaction: moves the lanes of a mask to the front of a vector, so that a list of rays
 * stays dense as some of them end. */
#pragma once

#include "base/simd.h"

typedef struct compaction {
    ints order; /* the lane that each takes its value from */
    int count;
} compaction;

ALWAYS_INLINE compaction compaction_for(ints mask) {
    uint32_t bits = lane_bits(mask);
    compaction kept = {.count = count_bits(bits)};
#if defined(X86) && LANES == 16
    kept.order = (ints)_mm512_maskz_compress_epi32((__mmask16)bits, (__m512i)lane_numbers());
#elif LANES <= 8
    /* The numbers of the set bits among four, a hexadecimal digit each. */
    static const uint16_t digits[16] = {0x0, 0x0,  0x1,  0x10,  0x2,  0x20,  0x21,  0x210,
                                        0x3, 0x30, 0x31, 0x310, 0x32, 0x320, 0x321, 0x3210};
    uint32_t all = digits[bits & 15] | (digits[bits >> 4] + 0x4444u) << 4 * count_bits(bits & 15);
    kept.order = (ints)((all + (words){0}) >> (words)(4 * lane_numbers())) & (LANES - 1);
#else
    int next = 0;
    FOR_EACH_BIT (lane, bits)
        kept.order[next++] = lane;
#endif
    return kept;
}

/* It writes a whole vector, of which the first `count` lanes mean something. */
ALWAYS_INLINE void store_compacted(void *to, compaction kept, words value) {
    store_words(to, pick_words(&value, kept.order));
}
