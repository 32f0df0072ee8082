/* The grids that a running grid launches. They wait here until it has ended. */
#pragma once

#include "abi/image.h"
#include "abi/launch.h"

#include <driver_types.h>
#include <pthread.h>

typedef struct HdChild {
    struct HdChild *next;
    uint32_t kernel; /* in the image's table */
    HdChildLaunch launch;
    _Alignas(64) char arguments[];
} HdChild;

/* Set `image` and `lock`, and leave the rest zero. */
typedef struct {
    const HdImage *image;
    pthread_mutex_t lock;
    HdChild *latest;              /* and from it the earlier ones */
    struct HdLaunchError *errors; /* of the threads whose launches were refused */
} HdChildren;

/* For the hooks `launch` and `launch_error`. */
void hd_children_launch(HdChildren *children, const HdThread *thread, const void *kernel,
                        const HdChildLaunch *launch, const void *const *arguments);
cudaError_t hd_children_error(HdChildren *children, const HdThread *thread, bool clear);

/* Returns the children in the order that they must run in, followed by `rest`. The caller frees each. */
HdChild *hd_children_finish(HdChildren *children, HdChild *rest);
