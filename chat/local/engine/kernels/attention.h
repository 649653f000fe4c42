// Attention of a few tokens to a long cached prompt. Each lane holds one query, so a cached key or
// value is read once for all the tokens and heads that share it.
#pragma once

#include <algorithm>
#include <cmath>

#include "ggml.h"
#include "lanes.h"

constexpr int LONGEST_HEAD = 256, MOST_VECTORS = REGISTERS > 16 ? 3 : 2;
// How many keys, or numbers of a value, are worked on together.
constexpr int SPAN = REGISTERS / 4;
constexpr int CHUNK = 32;
constexpr Half HIDDEN = 0xFC00;  // Minus infinity.

template <class Item>
Item *at(const ggml_tensor *tensor, int64_t i1, int64_t i2) {
    return reinterpret_cast<Item *>(static_cast<char *>(tensor->data) + i1 * tensor->nb[1] +
                                    i2 * tensor->nb[2]);
}

// Two to the power of x, for x up to 0. Its error is under one part in 100,000.
inline Floats power_of_two(Floats x) {
    Floats bounded = x < -100 ? Floats{} - 100 : x;
    Ints whole = __builtin_convertvector(bounded - 0.5f, Ints);
    Floats y = (bounded - __builtin_convertvector(whole, Floats)) * float(M_LN2);
    Floats series = 1 + y * (1 + y * (1.f / 2 + y * (1.f / 6 + y * (1.f / 24 + y * (1.f / 120)))));
    return x < -100 ? Floats{} : Floats(Ints(series) + (whole << 23));
}

// sums[s][v] += the sum over i of left[s * across + i * along] * right[i][v]
template <int VECTORS>
void accumulate(Floats (*sums)[VECTORS], const float *left, int across, int along,
                const Floats (*right)[VECTORS], int64_t count) {
    Floats held[SPAN][VECTORS];
    EACH (s, SPAN)
        EACH (v, VECTORS) held[s][v] = sums[s][v];
    for (int64_t i = 0; i < count; i++)
        EACH (s, SPAN)
            EACH (v, VECTORS) held[s][v] += left[s * across + i * along] * right[i][v];
    EACH (s, SPAN)
        EACH (v, VECTORS) sums[s][v] = held[s][v];
}

// The queries of one cached head, numbered token by token, from `first` on.
template <int VECTORS>
void attend_queries(ggml_tensor *result, float scale, int64_t head, int64_t first) {
    const ggml_tensor *q = result->src[0], *k = result->src[1], *v = result->src[2],
                      *mask = result->src[3];
    int size = int(q->ne[0]), group = int(q->ne[2] / k->ne[2]);
    int count = int(std::min<int64_t>(VECTORS * LANES, q->ne[1] * group - first));

    Floats queries[LONGEST_HEAD][VECTORS], mixed[LONGEST_HEAD][VECTORS];
    std::memset(queries, 0, size * sizeof *queries);
    std::memset(mixed, 0, size * sizeof *mixed);
    const Half *masks[VECTORS * LANES];
    for (int n = 0; n < count; n++) {
        int64_t token = (first + n) / group;
        const float *query = at<float>(q, token, head * group + (first + n) % group);
        for (int i = 0; i < size; i++)
            queries[i][n / LANES][n % LANES] = query[i] * scale * float(M_LOG2E);
        masks[n] = at<Half>(mask, token, 0);
    }

    Floats highest[VECTORS], total[VECTORS] = {};
    EACH (w, VECTORS) highest[w] = Floats{} - 1e30f;
    for (int64_t start = 0; start < k->ne[1]; start += CHUNK) {
        // Most chunks are the prompt, which all may see, or empty cells, which none may.
        Half any = 0, differs = 0;
        for (int64_t token = first / group; token <= (first + count - 1) / group; token++) {
            const Half *row = at<Half>(mask, token, 0) + start;
            EACH_BY_VECTORS (c, CHUNK) {
                any |= row[c];
                differs |= row[c] ^ HIDDEN;
            }
        }
        if (!differs) continue;

        alignas(Floats) float cached[CHUNK * LONGEST_HEAD];
        auto read = [&](const ggml_tensor *cache) {
            for (int c = 0; c < CHUNK; c++)
                for (int i = 0; i < size; i += LANES) {
                    const Half *halves = at<Half>(cache, start + c, head) + i;
                    __builtin_prefetch(
                        reinterpret_cast<const char *>(halves) + CHUNK * cache->nb[1], 0, 2);
                    Floats part = widen(halves);
                    std::memcpy(cached + c * size + i, &part, sizeof part);
                }
        };
        Floats scores[CHUNK][VECTORS] = {};
        read(k);
        for (int c = 0; c < CHUNK; c += SPAN)
            accumulate<VECTORS>(scores + c, cached + c * size, size, 1, queries, size);
        for (int n = 0; any && n < count; n++)
            for (int c = 0; c < CHUNK; c++)
                scores[c][n / LANES][n % LANES] += _cvtsh_ss(masks[n][start + c]) * float(M_LOG2E);

        // The softmax so far, rescaled whenever a higher score turns up.
        EACH (w, VECTORS) {
            Floats before = highest[w];
            for (auto &score : scores) highest[w] = score[w] > highest[w] ? score[w] : highest[w];
            Floats kept = power_of_two(before - highest[w]);
            total[w] *= kept;
            for (int i = 0; i < size; i++) mixed[i][w] *= kept;
            for (auto &score : scores) total[w] += score[w] = power_of_two(score[w] - highest[w]);
        }
        read(v);
        for (int i = 0; i < size; i += SPAN)
            accumulate<VECTORS>(mixed + i, cached + i, 1, size, scores, CHUNK);
    }

    for (int i = 0; i < size; i++)
        EACH (w, VECTORS) mixed[i][w] = total[w] > 0 ? mixed[i][w] / total[w] : Floats{};
    for (int n = 0; n < count; n++) {
        float *out = at<float>(result, head * group + (first + n) % group, (first + n) / group);
        for (int i = 0; i < size; i++) out[i] = mixed[i][n / LANES][n % LANES];
    }
}

inline void attend(ggml_tensor *result, float scale, int thread, int threads) {
    const ggml_tensor *q = result->src[0], *k = result->src[1];
    int64_t per_head = (q->ne[1] * q->ne[2] / k->ne[2] + LANES - 1) / LANES;
    Share vectors(per_head * k->ne[2], thread, threads);
    for (int64_t next = vectors.first; next < vectors.end;)
        unrolled<MOST_VECTORS>(
            std::min(vectors.end - next, per_head - next % per_head), [&]<int VECTORS>() {
                attend_queries<VECTORS>(result, scale, next / per_head, next % per_head * LANES);
                next += VECTORS;
            });
}
