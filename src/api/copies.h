/* The runtime API's ways to describe a copy, turned into core's one. Graph nodes take them too. */
#pragma once

#include "api/api.h"
#include "core/transfer.h"

HdStatus hd_api_describe_3d(const struct cudaMemcpy3DParms *parameters, HdCopy *out);
/* The address of `bytes` at `offset` in a variable. `with_host` is the one direction that is allowed besides
 * those between devices. */
HdStatus hd_api_symbol_address(const void *symbol, size_t offset, size_t bytes, enum cudaMemcpyKind kind,
                               enum cudaMemcpyKind with_host, void **out);
/* `stream` is NULL for a synchronous copy. */
cudaError_t hd_api_copy(const HdCopy *copy, const cudaStream_t *stream);
