/* Graphs as Graphviz draws them. A graph within a node is a cluster, joined to that node by a dashed edge. */
#include "base/file.h"
#include "core/graph/graph.h"

static const char *const type_names[cudaGraphNodeTypeCount] = {
    [cudaGraphNodeTypeKernel] = "KERNEL",
    [cudaGraphNodeTypeMemcpy] = "MEMCPY",
    [cudaGraphNodeTypeMemset] = "MEMSET",
    [cudaGraphNodeTypeHost] = "HOST",
    [cudaGraphNodeTypeGraph] = "GRAPH",
    [cudaGraphNodeTypeEmpty] = "EMPTY",
    [cudaGraphNodeTypeWaitEvent] = "EVENT_WAIT",
    [cudaGraphNodeTypeEventRecord] = "EVENT_RECORD",
    [cudaGraphNodeTypeMemAlloc] = "MEM_ALLOC",
    [cudaGraphNodeTypeMemFree] = "MEM_FREE",
    [cudaGraphNodeTypeConditional] = "CONDITIONAL",
};

static void write_name(HdText *text, const char *name) {
    hd_text_format(text, "\\n");
    for (; *name; name++) hd_text_format(text, *name == '"' || *name == '\\' ? "\\%c" : "%c", *name);
}

static void write_extent(HdText *text, struct cudaExtent extent) {
    hd_text_format(text, "\\n%zu bytes", extent.width * extent.height * extent.depth);
}

static void write_details(HdText *text, const HdWork *work) {
    const HdLaunch *launch = &work->command.launch;
    switch (work->type) {
    case cudaGraphNodeTypeKernel:
        hd_text_format(text, "\\n<<<(%u,%u,%u), (%u,%u,%u), %u>>>", launch->grid[0], launch->grid[1],
                       launch->grid[2], launch->block[0], launch->block[1], launch->block[2],
                       launch->dynamic_shared_bytes);
        break;
    case cudaGraphNodeTypeMemcpy: write_extent(text, work->command.copy.extent); break;
    case cudaGraphNodeTypeMemset: write_extent(text, work->command.fill.extent); break;
    case cudaGraphNodeTypeMemAlloc:
    case cudaGraphNodeTypeMemFree:
        hd_text_format(text, "\\n%zu bytes at %p", work->memory.bytes, work->memory.address);
        break;
    default: break;
    }
}

static void write_edge(HdText *text, const HdNode *from, const HdNode *to) {
    hd_text_format(text, "\"%p\" -> \"%p\"%s;\n", from->object.handle, to->object.handle,
                   from->graph == to->graph ? "" : " [style=dashed]");
}

static void write_graph(HdText *text, const HdGraph *graph, bool verbose) {
    HD_EACH (each, &graph->nodes) {
        const HdNode *node = *each;
        const HdWork *work = &node->work;
        hd_text_format(text, "\"%p\" [label=\"%zu %s", node->object.handle, node->index,
                       type_names[work->type]);
        if (work->type == cudaGraphNodeTypeKernel && !hd_work_is_stale(work))
            write_name(text, work->command.launch.kernel->info.source_name);
        if (verbose) write_details(text, work);
        hd_text_format(text, "\"];\n");
        HD_EACH (earlier, &node->dependencies) write_edge(text, *earlier, node);
        for (unsigned i = 0; i < work->body_count; i++) {
            const HdGraph *body = hd_work_body(work, i);
            hd_text_format(text, "subgraph \"cluster_%p\" {\n", body->object.handle);
            write_graph(text, body, verbose);
            hd_text_format(text, "}\n");
            if (body->nodes.count) write_edge(text, node, body->nodes.items[0]);
        }
    }
}

HdStatus hd_graph_write_dot(const HdGraph *graph, const char *path, bool verbose) {
    HdText text = {0};
    hd_text_format(&text, "digraph dot {\nnode [shape=box];\n");
    write_graph(&text, graph, verbose);
    hd_text_format(&text, "}\n");
    HdStatus status = text.failed                                 ? cudaErrorMemoryAllocation
                      : hd_file_write(path, hd_text_bytes(&text)) ? cudaErrorOperatingSystem
                                                                  : cudaSuccess;
    hd_text_free(&text);
    return status;
}
