/* The twins of the entry points that use the default stream, which a file compiled with --default-stream
 * per-thread calls in their place. A twin is the same call, during which a null stream means the thread's
 * own. */
#include "api/api.h"

/* EACH(f, A, B, C) is f(A, p3), f(B, p2), f(C, p1). */
#define EACH_1(f, type) f(type, p1)
#define EACH_2(f, type, ...) f(type, p2), EACH_1(f, __VA_ARGS__)
#define EACH_3(f, type, ...) f(type, p3), EACH_2(f, __VA_ARGS__)
#define EACH_4(f, type, ...) f(type, p4), EACH_3(f, __VA_ARGS__)
#define EACH_5(f, type, ...) f(type, p5), EACH_4(f, __VA_ARGS__)
#define EACH_6(f, type, ...) f(type, p6), EACH_5(f, __VA_ARGS__)
#define EACH_7(f, type, ...) f(type, p7), EACH_6(f, __VA_ARGS__)
#define EACH_8(f, type, ...) f(type, p8), EACH_7(f, __VA_ARGS__)
#define EACH_9(f, type, ...) f(type, p9), EACH_8(f, __VA_ARGS__)
#define TENTH(a, b, c, d, e, f, g, h, i, tenth, ...) tenth
#define EACH(f, ...) \
    TENTH(__VA_ARGS__, EACH_9, EACH_8, EACH_7, EACH_6, EACH_5, EACH_4, EACH_3, EACH_2, \
          EACH_1, )(f, __VA_ARGS__)
#define PARAMETER(type, name) type name
#define ARGUMENT(type, name) name

/* The declaration holds the types to those of the header. */
#define TWIN(name, ...) \
    HD_EXPORT __typeof__(name) name##_ptsz; \
    cudaError_t name##_ptsz(EACH(PARAMETER, __VA_ARGS__)) { \
        bool before = hd_api_thread.own_default_stream; \
        hd_api_thread.own_default_stream = true; \
        cudaError_t status = name(EACH(ARGUMENT, __VA_ARGS__)); \
        hd_api_thread.own_default_stream = before; \
        return status; \
    }

/* clang-format off */
TWIN(cudaMemPrefetchAsync, const void *, size_t, int, cudaStream_t)
TWIN(cudaMemPrefetchAsync_v2, const void *, size_t, struct cudaMemLocation, unsigned, cudaStream_t)
TWIN(cudaStreamAttachMemAsync, cudaStream_t, void *, size_t, unsigned)
TWIN(cudaMemcpy, void *, const void *, size_t, enum cudaMemcpyKind)
TWIN(cudaMemcpyAsync, void *, const void *, size_t, enum cudaMemcpyKind, cudaStream_t)
TWIN(cudaMemcpyPeer, void *, int, const void *, int, size_t)
TWIN(cudaMemcpyPeerAsync, void *, int, const void *, int, size_t, cudaStream_t)
TWIN(cudaMemcpyToSymbol, const void *, const void *, size_t, size_t, enum cudaMemcpyKind)
TWIN(cudaMemcpyToSymbolAsync, const void *, const void *, size_t, size_t, enum cudaMemcpyKind, cudaStream_t)
TWIN(cudaMemcpyFromSymbol, void *, const void *, size_t, size_t, enum cudaMemcpyKind)
TWIN(cudaMemcpyFromSymbolAsync, void *, const void *, size_t, size_t, enum cudaMemcpyKind, cudaStream_t)
TWIN(cudaMemcpy2D, void *, size_t, const void *, size_t, size_t, size_t, enum cudaMemcpyKind)
TWIN(cudaMemcpy2DAsync, void *, size_t, const void *, size_t, size_t, size_t, enum cudaMemcpyKind, cudaStream_t)
TWIN(cudaMemcpy3D, const struct cudaMemcpy3DParms *)
TWIN(cudaMemcpy3DAsync, const struct cudaMemcpy3DParms *, cudaStream_t)
TWIN(cudaMemcpy3DPeer, const struct cudaMemcpy3DPeerParms *)
TWIN(cudaMemcpy3DPeerAsync, const struct cudaMemcpy3DPeerParms *, cudaStream_t)
TWIN(cudaMemset, void *, int, size_t)
TWIN(cudaMemsetAsync, void *, int, size_t, cudaStream_t)
TWIN(cudaMemset2D, void *, size_t, int, size_t, size_t)
TWIN(cudaMemset2DAsync, void *, size_t, int, size_t, size_t, cudaStream_t)
TWIN(cudaMemset3D, struct cudaPitchedPtr, int, struct cudaExtent)
TWIN(cudaMemset3DAsync, struct cudaPitchedPtr, int, struct cudaExtent, cudaStream_t)
TWIN(cudaStreamGetFlags, cudaStream_t, unsigned *)
TWIN(cudaStreamGetPriority, cudaStream_t, int *)
TWIN(cudaStreamGetId, cudaStream_t, unsigned long long *)
TWIN(cudaStreamGetDevice, cudaStream_t, int *)
TWIN(cudaStreamSetAttribute, cudaStream_t, cudaStreamAttrID, const cudaStreamAttrValue *)
TWIN(cudaStreamGetAttribute, cudaStream_t, cudaStreamAttrID, cudaStreamAttrValue *)
TWIN(cudaStreamSynchronize, cudaStream_t)
TWIN(cudaStreamQuery, cudaStream_t)
TWIN(cudaStreamWaitEvent, cudaStream_t, cudaEvent_t, unsigned)
TWIN(cudaStreamAddCallback, cudaStream_t, cudaStreamCallback_t, void *, unsigned)
TWIN(cudaLaunchHostFunc, cudaStream_t, cudaHostFn_t, void *)
TWIN(cudaEventRecord, cudaEvent_t, cudaStream_t)
TWIN(cudaEventRecordWithFlags, cudaEvent_t, cudaStream_t, unsigned)
TWIN(cudaLaunchKernel, const void *, dim3, dim3, void **, size_t, cudaStream_t)
TWIN(cudaLaunchCooperativeKernel, const void *, dim3, dim3, void **, size_t, cudaStream_t)
TWIN(cudaLaunchKernelExC, const cudaLaunchConfig_t *, const void *, void **)
TWIN(cudaMemcpyToArray, cudaArray_t, size_t, size_t, const void *, size_t, enum cudaMemcpyKind)
TWIN(cudaMemcpyToArrayAsync, cudaArray_t, size_t, size_t, const void *, size_t, enum cudaMemcpyKind, cudaStream_t)
TWIN(cudaMemcpyFromArray, void *, cudaArray_const_t, size_t, size_t, size_t, enum cudaMemcpyKind)
TWIN(cudaMemcpyFromArrayAsync, void *, cudaArray_const_t, size_t, size_t, size_t, enum cudaMemcpyKind, cudaStream_t)
TWIN(cudaMemcpy2DToArray, cudaArray_t, size_t, size_t, const void *, size_t, size_t, size_t, enum cudaMemcpyKind)
TWIN(cudaMemcpy2DToArrayAsync, cudaArray_t, size_t, size_t, const void *, size_t, size_t, size_t, enum cudaMemcpyKind, cudaStream_t)
TWIN(cudaMemcpy2DFromArray, void *, size_t, cudaArray_const_t, size_t, size_t, size_t, size_t, enum cudaMemcpyKind)
TWIN(cudaMemcpy2DFromArrayAsync, void *, size_t, cudaArray_const_t, size_t, size_t, size_t, size_t, enum cudaMemcpyKind, cudaStream_t)
TWIN(cudaMemcpy2DArrayToArray, cudaArray_t, size_t, size_t, cudaArray_const_t, size_t, size_t, size_t, size_t, enum cudaMemcpyKind)
TWIN(cudaMallocAsync, void **, size_t, cudaStream_t)
TWIN(cudaMallocFromPoolAsync, void **, size_t, cudaMemPool_t, cudaStream_t)
TWIN(cudaFreeAsync, void *, cudaStream_t)
TWIN(cudaStreamBeginCapture, cudaStream_t, enum cudaStreamCaptureMode)
TWIN(cudaStreamBeginCaptureToGraph, cudaStream_t, cudaGraph_t, const cudaGraphNode_t *, const cudaGraphEdgeData *, size_t, enum cudaStreamCaptureMode)
TWIN(cudaStreamEndCapture, cudaStream_t, cudaGraph_t *)
TWIN(cudaStreamIsCapturing, cudaStream_t, enum cudaStreamCaptureStatus *)
TWIN(cudaStreamGetCaptureInfo, cudaStream_t, enum cudaStreamCaptureStatus *, unsigned long long *, cudaGraph_t *, const cudaGraphNode_t **, size_t *)
TWIN(cudaStreamUpdateCaptureDependencies, cudaStream_t, cudaGraphNode_t *, size_t, unsigned)
TWIN(cudaGraphUpload, cudaGraphExec_t, cudaStream_t)
TWIN(cudaGraphLaunch, cudaGraphExec_t, cudaStream_t)
TWIN(__cudaPushCallConfiguration, dim3, dim3, size_t, cudaStream_t)
