/* CUDA promises a parent nothing about when its children run, so running them afterwards needs no nested
 * scheduler. A refused launch is rare, so each thread's last error is kept in a list. */
#include "device/engine/children.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_THREADS = 1024, MAX_BLOCK_DEPTH = 64, MAX_GRID_HEIGHT = 65535, MAX_SHARED_BYTES = 48 << 10 };

typedef struct HdLaunchError {
    struct HdLaunchError *next;
    uint32_t block[3], rank;
    cudaError_t status;
} LaunchError;

static cudaError_t check_launch(const HdImageKernel *kernel, const HdChildLaunch *launch) {
    const unsigned *grid = launch->grid, *block = launch->block;
    uint64_t threads = (uint64_t)HD_MIN(block[0], MAX_THREADS + 1) * block[1] * HD_MIN(block[2], MAX_THREADS);
    if (!threads || threads > MAX_THREADS || block[2] > MAX_BLOCK_DEPTH || !grid[0] || grid[0] > INT32_MAX ||
        grid[1] - 1 >= MAX_GRID_HEIGHT || grid[2] - 1 >= MAX_GRID_HEIGHT ||
        launch->shared_bytes > MAX_SHARED_BYTES - HD_MIN(kernel->shared_bytes, MAX_SHARED_BYTES))
        return cudaErrorInvalidConfiguration;
    return kernel->max_threads && threads > kernel->max_threads ? cudaErrorLaunchOutOfResources : cudaSuccess;
}

static int kernel_at(const HdImage *image, const void *pointer) {
    for (uint32_t i = 0; i < image->functions.count; i++)
        if (hd_image_function_pointer(i) == (uintptr_t)pointer)
            return hd_image_find_kernel(image, hd_image_function(image, i));
    return HD_NOT_FOUND;
}

static cudaError_t make_child(const HdImage *image, const void *pointer, const HdChildLaunch *launch,
                              const void *const *arguments, HdChild **out) {
    int index = kernel_at(image, pointer);
    if (index == HD_NOT_FOUND) return cudaErrorInvalidDeviceFunction;
    HdImageKernel kernel = hd_image_kernel(image, index);
    cudaError_t status = check_launch(&kernel, launch);
    if (status != cudaSuccess) return status;
    size_t alignment = _Alignof(HdChild);
    HdChild *child = *out =
        aligned_alloc(alignment, hd_round_up(sizeof *child + kernel.argument_bytes, alignment));
    if (!child) return cudaErrorLaunchPendingCountExceeded;
    *child = (HdChild){.kernel = index, .launch = *launch};
    for (uint32_t i = 0; i < kernel.parameter_count; i++) {
        HdImageParameter parameter = hd_image_parameter(image, &kernel, i);
        memcpy(child->arguments + parameter.offset, arguments[i], parameter.size);
    }
    return cudaSuccess;
}

/* The thread's place in the list, or else the list's end. */
static LaunchError **find_error(HdChildren *children, const HdThread *thread) {
    LaunchError **link = &children->errors;
    while (*link && ((*link)->rank != thread->rank ||
                     memcmp((*link)->block, thread->block->index, sizeof(*link)->block) != 0))
        link = &(*link)->next;
    return link;
}

static void set_error(HdChildren *children, const HdThread *thread, cudaError_t status) {
    LaunchError **link = find_error(children, thread);
    if (!*link && !(*link = calloc(1, sizeof **link))) return;
    memcpy((*link)->block, thread->block->index, sizeof(*link)->block);
    (*link)->rank = thread->rank;
    (*link)->status = status;
}

void hd_children_launch(HdChildren *children, const HdThread *thread, const void *kernel,
                        const HdChildLaunch *launch, const void *const *arguments) {
    HdChild *child;
    cudaError_t status = make_child(children->image, kernel, launch, arguments, &child);
    pthread_mutex_lock(&children->lock);
    if (status == cudaSuccess) {
        child->next = children->latest;
        children->latest = child;
    } else {
        set_error(children, thread, status);
    }
    pthread_mutex_unlock(&children->lock);
}

cudaError_t hd_children_error(HdChildren *children, const HdThread *thread, bool clear) {
    pthread_mutex_lock(&children->lock);
    LaunchError *error = *find_error(children, thread);
    cudaError_t status = error ? error->status : cudaSuccess;
    if (error && clear) error->status = cudaSuccess;
    pthread_mutex_unlock(&children->lock);
    return status;
}

/* Moves the children of one sort to the front of `rest`, which puts them in the order of their launches. */
static HdChild *move_children(HdChildren *children, bool tail, HdChild *rest) {
    for (HdChild **link = &children->latest, *child; (child = *link);) {
        if ((bool)child->launch.tail != tail) {
            link = &child->next;
            continue;
        }
        *link = child->next;
        child->next = rest;
        rest = child;
    }
    return rest;
}

HdChild *hd_children_finish(HdChildren *children, HdChild *rest) {
    for (LaunchError *error; (error = children->errors); free(error)) children->errors = error->next;
    return move_children(children, false, move_children(children, true, rest));
}
