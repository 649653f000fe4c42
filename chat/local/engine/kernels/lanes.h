// The widest vectors that the compiler's flags allow, and all that differs between them.
#pragma once

#include <immintrin.h>

#include <cstdint>
#include <cstring>

#ifdef __AVX512VNNI__
constexpr int LANES = 16, REGISTERS = 32;
#define WIDE(name) _mm512_##name
using Raw = __m512i;
using RawHalves = __m256i;
#else
constexpr int LANES = 8, REGISTERS = 16;
#define WIDE(name) _mm256_##name
using Raw = __m256i;
using RawHalves = __m128i;
#endif

using Half = uint16_t;
using Floats = float __attribute__((vector_size(4 * LANES)));
using Ints = int32_t __attribute__((vector_size(4 * LANES)));

template <class Vector>
Vector load(const void *from) {
    Vector vector;
    std::memcpy(&vector, from, sizeof vector);
    return vector;
}

inline Floats widen(const Half *halves) { return WIDE(cvtph_ps)(load<RawHalves>(halves)); }

// `dot` adds to each lane the products of its four weights and its four inputs.
#if defined(__AVX512VNNI__) || defined(__AVXVNNI__)
// The instruction takes weights without a sign, so they are stored this much too large.
constexpr int BIAS = 128;

inline Ints dot(Ints sum, Ints weights, Ints inputs) {
#ifdef __AVX512VNNI__
    return Ints(_mm512_dpbusd_epi32(Raw(sum), Raw(weights), Raw(inputs)));
#else
    return Ints(_mm256_dpbusd_avx_epi32(Raw(sum), Raw(weights), Raw(inputs)));
#endif
}
#else
// Biased weights would overflow the 16-bit pairs, so the inputs take their signs instead.
constexpr int BIAS = 0;

inline Ints dot(Ints sum, Ints weights, Ints inputs) {
    Raw sizes = _mm256_abs_epi8(Raw(weights));
    Raw pairs = _mm256_maddubs_epi16(sizes, _mm256_sign_epi8(Raw(inputs), Raw(weights)));
    return sum + Ints(_mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
}
#endif

// Calls `work` with `count`, which is 1 to MOST, as a constant, so that sums stay in registers.
template <int MOST, class Work>
void unrolled(int64_t count, Work work) {
    if constexpr (MOST > 1) {
        if (count < MOST) return unrolled<MOST - 1>(count, work);
    }
    work.template operator()<MOST>();
}

// A loop that is written out in full, and one that is left whole for the compiler to vectorise.
#define EACH(index, count) _Pragma("GCC unroll 16") for (int index = 0; index < (count); index++)
#define EACH_BY_VECTORS(index, count) \
    _Pragma("GCC unroll 1") for (int index = 0; index < (count); index++)

// One of several even parts of a count.
struct Share {
    int64_t first, end;
    Share(int64_t count, int part, int parts)
        : first(count * part / parts), end(count * (part + 1) / parts) {}
};
