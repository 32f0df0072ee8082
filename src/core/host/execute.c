/* Large copies and fills are cut into pieces for the device's workers: one core cannot use all the bandwidth
 * of the memory, nor take all the page faults of a fresh array quickly. */
#include "core/host/execute.h"

#include "core/observer.h"

#include <string.h>

enum { PIECE_BYTES = 512 << 10, LEAST_SHARED_PIECES = 4 };

/* A piece is a stretch of the transfer's bytes, counted through its rows and slices. */
typedef struct {
    const HdRegion *to, *from; /* `from` is NULL for a fill */
    struct cudaExtent extent;
    uint32_t value, value_bytes;
    size_t bytes, piece_bytes;
} Transfer;

static char *row_of(const HdRegion *region, const Transfer *transfer, size_t row) {
    size_t height = transfer->extent.height;
    return region->address + (row / height * region->rows + row % height) * region->pitch;
}

static void fill(char *to, size_t bytes, uint32_t value, uint32_t value_bytes) {
    if (value_bytes == 1) memset(to, (int)value, bytes);
    else if (value_bytes == 2)
        for (size_t i = 0; i < bytes / 2; i++) ((uint16_t *)to)[i] = (uint16_t)value;
    else
        for (size_t i = 0; i < bytes / 4; i++) ((uint32_t *)to)[i] = value;
}

static void transfer_piece(void *context, uint64_t piece) {
    const Transfer *transfer = context;
    size_t width = transfer->extent.width, start = piece * transfer->piece_bytes;
    size_t left = HD_MIN(transfer->piece_bytes, transfer->bytes - start);
    for (size_t row = start / width, x = start % width; left; row++, x = 0) {
        size_t bytes = HD_MIN(width - x, left);
        char *to = row_of(transfer->to, transfer, row) + x;
        if (transfer->from) memmove(to, row_of(transfer->from, transfer, row) + x, bytes);
        else fill(to, bytes, transfer->value, transfer->value_bytes);
        left -= bytes;
    }
}

static bool overlaps(const Transfer *transfer) {
    if (!transfer->from) return false;
    uintptr_t to = (uintptr_t)transfer->to->address, from = (uintptr_t)transfer->from->address;
    return (to > from ? to - from : from - to) < transfer->bytes;
}

static void run_transfer(HdDevice *device, Transfer transfer) {
    transfer.bytes = transfer.extent.width * transfer.extent.height * transfer.extent.depth;
    if (!transfer.bytes) return;
    uint64_t pieces = hd_divide_up(transfer.bytes, PIECE_BYTES);
    bool shared = pieces >= LEAST_SHARED_PIECES && device->ops->share_work && !overlaps(&transfer);
    transfer.piece_bytes = shared ? PIECE_BYTES : transfer.bytes;
    if (shared) device->ops->share_work(device, transfer_piece, &transfer, pieces);
    else transfer_piece(&transfer, 0);
}

static void run_kernel(HdContext *context, const HdLaunch *launch) {
    HdStatus status = launch->kernel->module->device->ops->run(launch), none = cudaSuccess;
    if (status) atomic_compare_exchange_strong(&context->fault, &none, status);
}

static void execute(HdDevice *device, const HdCommand *command) {
    HdContext *context = hd_context_of(device);
    if (context->fault && command->kind != HD_COMMAND_CALL) return;
    const HdCopy *copy = &command->copy;
    const HdFill *filling = &command->fill;
    switch (command->kind) {
    case HD_COMMAND_LAUNCH: run_kernel(context, &command->launch); break;
    case HD_COMMAND_COPY:
        run_transfer(device, (Transfer){.to = &copy->to, .from = &copy->from, .extent = copy->extent});
        break;
    case HD_COMMAND_FILL:
        run_transfer(device, (Transfer){.to = &filling->to,
                                        .extent = filling->extent,
                                        .value = filling->value,
                                        .value_bytes = filling->value_bytes});
        break;
    case HD_COMMAND_CALL: hd_call_run(&command->call, hd_context_settle(context, cudaSuccess)); break;
    case HD_COMMAND_PREFETCH:
    case HD_COMMAND_RECORD:
    case HD_COMMAND_WAIT: break;
    }
}

void hd_host_execute(HdDevice *device, const HdCommand *command) {
    HD_OBSERVE(executing, device, command);
    execute(device, command);
    HD_OBSERVE(executed, device, command);
}
