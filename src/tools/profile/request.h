/* What one warp's access costs a GPU, as a function of its lanes' addresses. */
#pragma once

#include "abi/launch.h"
#include "abi/probes.h"

enum { HD_SECTOR_BYTES = 32, HD_BANKS = 32, HD_BANK_BYTES = 4 };

/* The members mean what an HdTally's do. */
typedef struct {
    uint16_t cost, bytes, collisions;
} HdRequestCost;

/* Shared memory serves a wide access by halves or quarters of the warp, and only the lanes of one part
 * conflict. */
unsigned hd_request_lanes_at_once(const HdProbe *probe, uint32_t lanes,
                                  const uint32_t addresses[HD_WARP_SIZE]);
/* `lanes` has a bit for each lane that takes part. The cost stays the same if all addresses move by a sector.
 */
HdRequestCost hd_request_cost(const HdProbe *probe, uint32_t lanes, const uint32_t addresses[HD_WARP_SIZE]);
