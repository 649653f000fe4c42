// llama.cpp shows every node of its graph to a callback before it computes any. This one turns the
// nodes that our kernels can compute into ggml's custom operations, and leaves the rest alone.
#include <sys/mman.h>

#include <atomic>
#include <unordered_map>
#include <vector>

#include "attention.h"
#include "ggml-backend.h"
#include "products.h"

namespace {

constexpr int HIGHEST_RANK = 64;
constexpr size_t HUGE_PAGE = 2 << 20;
// A custom operation leaves the last of a node's parameters unused.
constexpr int SCALE_AT = GGML_MAX_OP_PARAMS / sizeof(int32_t) - 1;

// Changes before every pass, of any model.
std::atomic<uint64_t> pass;

// One model's weights in the kernels' order, in huge pages where the system gives them.
struct Packed {
    std::unordered_map<const ggml_tensor *, void *> weights;
    char *memory;
    size_t size, used = 0;

    template <class Item>
    bool add(const ggml_tensor *tensor, void (*pack)(const ggml_tensor *, Item *)) {
        if (weights.contains(tensor)) return true;
        size_t bytes = GGML_PAD(ggml_nbytes(tensor), 64);
        if (used + bytes > size) return false;
        pack(tensor, static_cast<Item *>(weights[tensor] = memory + used));
        used += bytes;
        return true;
    }
};

template <class Item>
const Item *weights_of(const ggml_tensor *node, void *packed) {
    return static_cast<const Item *>(static_cast<Packed *>(packed)->weights.at(node->src[0]));
}

void quantised_product(ggml_tensor *node, int thread, int threads, void *packed) {
    // Threads cannot wait for each other within a node, so each rounds the inputs for itself.
    thread_local std::vector<InputBlock> blocks;
    thread_local std::pair<const ggml_tensor *, uint64_t> rounded;
    const ggml_tensor *inputs = node->src[1];
    if (std::pair wanted{inputs, pass.load()}; rounded != wanted) {
        blocks.resize(ggml_nelements(inputs) / BLOCK);
        quantise(static_cast<const float *>(inputs->data), blocks.data(), blocks.size());
        rounded = wanted;
    }
    multiply_quantised(weights_of<WeightBlock>(node, packed), blocks.data(), inputs->ne[0] / BLOCK,
                       node, thread, threads);
}

void thin_product(ggml_tensor *node, int thread, int threads, void *packed) {
    const ggml_tensor *inputs = node->src[1];
    multiply_thin(weights_of<Half>(node, packed), static_cast<const float *>(inputs->data),
                  inputs->ne[0], node, thread, threads);
}

void attention(ggml_tensor *node, int thread, int threads, void *) {
    attend(node, load<float>(node->op_params + SCALE_AT), thread, threads);
}

bool is_plain(const ggml_tensor *tensor) {
    return ggml_is_matrix(tensor) && ggml_is_contiguous(tensor);
}

ggml_custom_op_t product_for(const ggml_tensor *node, Packed &packed) {
    const ggml_tensor *weights = node->src[0], *inputs = node->src[1];
    if (!is_plain(weights) || !is_plain(inputs) || inputs->type != GGML_TYPE_F32 ||
        weights->view_src ||
        ggml_backend_buffer_get_usage(weights->buffer) == GGML_BACKEND_BUFFER_USAGE_COMPUTE ||
        !ggml_backend_buffer_is_host(weights->buffer) || weights->ne[1] % TILE_ROWS)
        return nullptr;
    if (weights->type == GGML_TYPE_Q8_0 && packed.add(weights, pack_quantised))
        return quantised_product;
    bool is_thin = weights->type == GGML_TYPE_F16 && weights->ne[0] <= HIGHEST_RANK;
    return is_thin && packed.add(weights, pack_thin) ? thin_product : nullptr;
}

// With no position bias, capped scores, sinks or lists of rows, which some other models have.
bool is_plain_attention(const ggml_tensor *node) {
    const ggml_tensor *q = node->src[0], *k = node->src[1], *v = node->src[2], *mask = node->src[3];
    return !node->op_params[1] && !node->op_params[2] && !node->src[4] && !node->src[5] && mask &&
           q->type == GGML_TYPE_F32 && k->type == GGML_TYPE_F16 && v->type == GGML_TYPE_F16 &&
           mask->type == GGML_TYPE_F16 && ggml_is_matrix(mask) && q->ne[3] == 1 &&
           ggml_are_same_shape(k, v) && k->ne[0] <= LONGEST_HEAD && k->ne[0] % LANES == 0 &&
           k->ne[1] % CHUNK == 0;
}

// By way of a node that ggml makes, since the layout of its parameters is private.
void hand_over(ggml_tensor *node, ggml_custom_op_t kernel, Packed &packed) {
    alignas(64) char room[1024];
    ggml_context *context = ggml_init({sizeof room, room, true});
    ggml_tensor *custom = ggml_custom_4d(context, GGML_TYPE_F32, 1, 1, 1, 1, nullptr, 0, kernel,
                                         GGML_N_TASKS_MAX, &packed);
    custom->op_params[SCALE_AT] = node->op_params[0];
    node->op = custom->op;
    std::memcpy(node->op_params, custom->op_params, sizeof node->op_params);
    ggml_free(context);
}

}  // namespace

// Room for this many bytes of weights, of which only those used are ever taken.
extern "C" Packed *parley_open(size_t size) {
    size = GGML_PAD(size, HUGE_PAGE);
    void *memory = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) return nullptr;
#ifdef MADV_HUGEPAGE
    madvise(memory, size, MADV_HUGEPAGE);
#endif
    return new Packed{{}, static_cast<char *>(memory), size};
}

extern "C" size_t parley_packed_bytes(const Packed *packed) { return packed->used; }

extern "C" void parley_close(Packed *packed) {
    munmap(packed->memory, packed->size);
    delete packed;
}

// Asks to see no result, so that llama.cpp computes the whole graph in one go afterwards.
extern "C" bool parley_visit(ggml_tensor *node, bool, Packed *packed) {
    pass++;
    ggml_custom_op_t kernel = nullptr;
    if (node->op == GGML_OP_MUL_MAT) kernel = product_for(node, *packed);
    if (node->op == GGML_OP_FLASH_ATTN_EXT && is_plain_attention(node)) kernel = attention;
    if (kernel) hand_over(node, kernel, *packed);
    return false;
}
