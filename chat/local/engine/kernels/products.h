// Weights times a few tokens. Each lane holds one row of the weights, so no sum crosses lanes.
#pragma once

#include <algorithm>
#include <cmath>

#include "ggml.h"
#include "lanes.h"

constexpr int BLOCK = 32;
// As many vectors of rows, and tokens, as the registers hold two sums for.
constexpr int TILE = REGISTERS / 16, TILE_ROWS = TILE * LANES, TILE_TOKENS = REGISTERS > 16 ? 6 : 4;

// Q8_0, as a GGUF file holds it.
struct StoredBlock {
    Half scale;
    int8_t values[BLOCK];
};

// The same block of TILE_ROWS rows.
struct WeightBlock {
    Half scales[TILE_ROWS];
    uint8_t values[BLOCK / 4][TILE_ROWS][4];
};

struct InputBlock {
    int8_t values[BLOCK];
    float scale;
    int32_t unbias;
};

inline void pack_quantised(const ggml_tensor *weights, WeightBlock *packed) {
    int64_t blocks = weights->ne[0] / BLOCK;
    auto *stored = static_cast<const StoredBlock *>(weights->data);
    for (int64_t row = 0; row < weights->ne[1]; row++)
        for (int64_t b = 0; b < blocks; b++, stored++) {
            WeightBlock &block = packed[row / TILE_ROWS * blocks + b];
            block.scales[row % TILE_ROWS] = stored->scale;
            EACH (four, BLOCK / 4) {
                uint32_t biased = load<uint32_t>(stored->values + 4 * four) ^ BIAS * 0x01010101u;
                std::memcpy(block.values[four][row % TILE_ROWS], &biased, 4);
            }
        }
}

inline void quantise(const float *__restrict inputs, InputBlock *__restrict blocks, int64_t count) {
    for (InputBlock *block = blocks; block < blocks + count; block++, inputs += BLOCK) {
        // Without its sign, a float sorts as its bits do, and the compiler vectorises integers.
        int32_t largest = 0, sum = 0;
        EACH_BY_VECTORS (i, BLOCK)
            largest = std::max(largest, load<int32_t>(inputs + i) & INT32_MAX);
        block->scale = load<float>(&largest) / 127;
        float inverse = block->scale > 1e-30f ? 1 / block->scale : 0;
        EACH_BY_VECTORS (i, BLOCK) {
            int32_t value = int32_t(std::nearbyint(inputs[i] * inverse));
            block->values[i] = int8_t(value);
            sum += value;
        }
        block->unbias = -BIAS * sum;
    }
}

// Meanwhile it fetches `ahead`, at `pace` bytes a block: memory is as slow as the arithmetic.
template <int TOKENS>
void multiply_tile(const WeightBlock *weights, const InputBlock *inputs, int64_t blocks, float *out,
                   int64_t rows, const char *ahead, int pace) {
    Floats totals[TOKENS][TILE] = {};
    for (int64_t b = 0; b < blocks; b++, ahead += pace) {
        for (int line = 0; line < pace; line += 64) __builtin_prefetch(ahead + line, 0, 2);
        Ints sums[TOKENS][TILE];
        EACH (t, TOKENS)
            EACH (v, TILE) sums[t][v] = Ints{} + inputs[t * blocks + b].unbias;
#pragma GCC unroll 2
        for (int four = 0; four < BLOCK / 4; four++)
            EACH (t, TOKENS) {
                Ints same = Ints{} + load<int32_t>(inputs[t * blocks + b].values + 4 * four);
                EACH (v, TILE)
                    sums[t][v] =
                        dot(sums[t][v], load<Ints>(weights[b].values[four][v * LANES]), same);
            }
        EACH (v, TILE) {
            Floats scales = widen(weights[b].scales + v * LANES);
            EACH (t, TOKENS)
                totals[t][v] += __builtin_convertvector(sums[t][v], Floats) *
                                (scales * inputs[t * blocks + b].scale);
        }
    }
    EACH (t, TOKENS) std::memcpy(out + t * rows, totals[t], sizeof totals[t]);
}

inline void multiply_quantised(const WeightBlock *weights, const InputBlock *inputs, int64_t blocks,
                               ggml_tensor *result, int thread, int threads) {
    int64_t rows = result->ne[0], tokens = result->ne[1];
    int groups = int((tokens + TILE_TOKENS - 1) / TILE_TOKENS);
    int pace = int(sizeof(WeightBlock) + groups - 1) / groups;
    Share tiles(rows / TILE_ROWS, thread, threads);
    for (int64_t tile = tiles.first; tile < tiles.end; tile++)
        for (int group = 0; group < groups; group++) {
            Share some(tokens, group, groups);
            const WeightBlock *these = weights + tile * blocks;
            auto *ahead = reinterpret_cast<const char *>(these + blocks) + group * pace * blocks;
            float *out = static_cast<float *>(result->data) + some.first * rows + tile * TILE_ROWS;
            unrolled<TILE_TOKENS>(some.end - some.first, [&]<int TOKENS>() {
                multiply_tile<TOKENS>(these, inputs + some.first * blocks, blocks, out, rows, ahead,
                                      pace);
            });
        }
}

// An adapter's second matrix, whose rows are only as long as its rank.
inline void pack_thin(const ggml_tensor *weights, Half *packed) {
    int64_t rank = weights->ne[0];
    auto *stored = static_cast<const Half *>(weights->data);
    for (int64_t row = 0; row < weights->ne[1]; row++)
        for (int64_t i = 0; i < rank; i++)
            packed[(row / LANES * rank + i) * LANES + row % LANES] = *stored++;
}

inline void multiply_thin(const Half *weights, const float *inputs, int64_t rank,
                          ggml_tensor *result, int thread, int threads) {
    int64_t rows = result->ne[0];
    Share tiles(rows / LANES, thread, threads);
    for (int64_t token = 0; token < result->ne[1]; token++)
        for (int64_t tile = tiles.first; tile < tiles.end; tile++) {
            Floats sum = {};
            for (int64_t i = 0; i < rank; i++)
                sum += widen(weights + (tile * rank + i) * LANES) * inputs[token * rank + i];
            std::memcpy(static_cast<float *>(result->data) + token * rows + tile * LANES, &sum,
                        sizeof sum);
        }
}
