/* User objects: a program's own resources, kept alive by the graphs that use them. */
#include "core/graph/graph.h"

typedef struct {
    HdObject object;
    HdCall destructor;
    _Atomic int64_t references;
} UserObject;

static void destroy(HdObject *object) {
    HdCall destructor = ((UserObject *)object)->destructor;
    hd_object_free(object);
    hd_call_run(&destructor, cudaSuccess);
}

HdStatus hd_user_object_create(cudaHostFn_t destructor, void *data, unsigned count, cudaUserObject_t *out) {
    UserObject *created = hd_object_new(sizeof *created, destroy, NULL);
    if (!created) return cudaErrorMemoryAllocation;
    created->destructor = (HdCall){.function = destructor, .data = data};
    created->references = count;
    *out = created->object.handle;
    return cudaSuccess;
}

HdStatus hd_user_object_count(cudaUserObject_t object, int64_t change) {
    UserObject *found = hd_object_find(object, destroy);
    if (!found || found->references + change < 0) return cudaErrorInvalidValue;
    if (!(found->references += change)) destroy(&found->object);
    return cudaSuccess;
}

static HdUserReferences *references_to(HdGraph *graph, cudaUserObject_t object) {
    HD_EACH (held, &graph->user_objects)
        if (held->object == object) return held;
    if (!HD_TRY_PUSH(&graph->user_objects, (HdUserReferences){object, 0})) return NULL;
    return &graph->user_objects.items[graph->user_objects.count - 1];
}

HdStatus hd_graph_count_user_object(HdGraph *graph, cudaUserObject_t object, int64_t change, bool move) {
    if (!hd_object_find(object, destroy)) return cudaErrorInvalidValue;
    HdUserReferences *held = references_to(graph, object);
    if (!held) return cudaErrorMemoryAllocation;
    if (held->count + change < 0) return cudaErrorInvalidValue;
    held->count += change;
    return move ? cudaSuccess : hd_user_object_count(object, change);
}
