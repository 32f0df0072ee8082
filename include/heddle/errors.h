/* CUDA's error codes. The runtime API and the driver API give one condition the same number.
 *
 * BOTH(number, name after cudaError, name after CUDA_ERROR_, description)
 * RUNTIME(number, name after cudaError, description)
 * DRIVER(number, name after CUDA_ERROR_, description) */
#ifndef HEDDLE_ERRORS_H
#define HEDDLE_ERRORS_H

/* clang-format off */
#define HEDDLE_ERRORS(BOTH, RUNTIME, DRIVER) \
    BOTH(1, InvalidValue, INVALID_VALUE, "invalid argument") \
    BOTH(2, MemoryAllocation, OUT_OF_MEMORY, "out of memory") \
    BOTH(3, InitializationError, NOT_INITIALIZED, "initialization error") \
    BOTH(4, CudartUnloading, DEINITIALIZED, "driver shutting down") \
    BOTH(5, ProfilerDisabled, PROFILER_DISABLED, "profiler disabled") \
    BOTH(6, ProfilerNotInitialized, PROFILER_NOT_INITIALIZED, "profiler not initialized") \
    BOTH(7, ProfilerAlreadyStarted, PROFILER_ALREADY_STARTED, "profiler already started") \
    BOTH(8, ProfilerAlreadyStopped, PROFILER_ALREADY_STOPPED, "profiler already stopped") \
    RUNTIME(9, InvalidConfiguration, "invalid configuration argument") \
    RUNTIME(12, InvalidPitchValue, "invalid pitch argument") \
    RUNTIME(13, InvalidSymbol, "invalid device symbol") \
    RUNTIME(16, InvalidHostPointer, "invalid host pointer") \
    RUNTIME(17, InvalidDevicePointer, "invalid device pointer") \
    RUNTIME(18, InvalidTexture, "invalid texture reference") \
    RUNTIME(19, InvalidTextureBinding, "texture is not bound") \
    RUNTIME(20, InvalidChannelDescriptor, "invalid channel descriptor") \
    RUNTIME(21, InvalidMemcpyDirection, "invalid copy direction for memcpy") \
    RUNTIME(22, AddressOfConstant, "invalid address of constant") \
    RUNTIME(23, TextureFetchFailed, "texture fetch failed") \
    RUNTIME(24, TextureNotBound, "texture not bound") \
    RUNTIME(25, SynchronizationError, "synchronization error") \
    RUNTIME(26, InvalidFilterSetting, "linear filtering needs a floating-point result") \
    RUNTIME(27, InvalidNormSetting, "this format cannot be read as a normalized float") \
    RUNTIME(28, MixedDeviceExecution, "device and emulation code are mixed") \
    RUNTIME(31, NotYetImplemented, "feature not yet implemented") \
    RUNTIME(32, MemoryValueTooLarge, "memory value too large") \
    BOTH(34, StubLibrary, STUB_LIBRARY, "CUDA driver is a stub library") \
    RUNTIME(35, InsufficientDriver, "CUDA driver version is insufficient for CUDA runtime version") \
    RUNTIME(36, CallRequiresNewerDriver, "this call needs a newer CUDA driver") \
    RUNTIME(37, InvalidSurface, "invalid surface symbol") \
    RUNTIME(43, DuplicateVariableName, "duplicate global variable name") \
    RUNTIME(44, DuplicateTextureName, "duplicate texture name") \
    RUNTIME(45, DuplicateSurfaceName, "duplicate surface name") \
    BOTH(46, DevicesUnavailable, DEVICE_UNAVAILABLE, "device is busy or unavailable") \
    RUNTIME(49, IncompatibleDriverContext, "incompatible driver context") \
    RUNTIME(52, MissingConfiguration, "kernel launch is not configured") \
    RUNTIME(53, PriorLaunchFailure, "an earlier launch failed") \
    RUNTIME(65, LaunchMaxDepthExceeded, "launches are nested too deeply") \
    RUNTIME(66, LaunchFileScopedTex, "a kernel launched from the device uses a file-scoped texture") \
    RUNTIME(67, LaunchFileScopedSurf, "a kernel launched from the device uses a file-scoped surface") \
    RUNTIME(68, SyncDepthExceeded, "device synchronization is nested too deeply") \
    RUNTIME(69, LaunchPendingCountExceeded, "too many device launches are pending") \
    RUNTIME(98, InvalidDeviceFunction, "invalid device function") \
    BOTH(100, NoDevice, NO_DEVICE, "no CUDA-capable device is detected") \
    BOTH(101, InvalidDevice, INVALID_DEVICE, "invalid device ordinal") \
    BOTH(102, DeviceNotLicensed, DEVICE_NOT_LICENSED, "device is not licensed") \
    RUNTIME(103, SoftwareValidityNotEstablished, "software integrity checks failed") \
    RUNTIME(127, StartupFailure, "startup failure in the CUDA runtime") \
    BOTH(200, InvalidKernelImage, INVALID_IMAGE, "device kernel image is invalid") \
    BOTH(201, DeviceUninitialized, INVALID_CONTEXT, "invalid device context") \
    DRIVER(202, CONTEXT_ALREADY_CURRENT, "context already current") \
    BOTH(205, MapBufferObjectFailed, MAP_FAILED, "mapping of buffer object failed") \
    BOTH(206, UnmapBufferObjectFailed, UNMAP_FAILED, "unmapping of buffer object failed") \
    BOTH(207, ArrayIsMapped, ARRAY_IS_MAPPED, "array is mapped") \
    BOTH(208, AlreadyMapped, ALREADY_MAPPED, "resource already mapped") \
    BOTH(209, NoKernelImageForDevice, NO_BINARY_FOR_GPU, "no kernel image is available for execution on the device") \
    BOTH(210, AlreadyAcquired, ALREADY_ACQUIRED, "resource already acquired") \
    BOTH(211, NotMapped, NOT_MAPPED, "resource not mapped") \
    BOTH(212, NotMappedAsArray, NOT_MAPPED_AS_ARRAY, "resource not mapped as array") \
    BOTH(213, NotMappedAsPointer, NOT_MAPPED_AS_POINTER, "resource not mapped as pointer") \
    BOTH(214, ECCUncorrectable, ECC_UNCORRECTABLE, "uncorrectable ECC error encountered") \
    BOTH(215, UnsupportedLimit, UNSUPPORTED_LIMIT, "limit is not supported on this architecture") \
    BOTH(216, DeviceAlreadyInUse, CONTEXT_ALREADY_IN_USE, "device is in use by another thread") \
    BOTH(217, PeerAccessUnsupported, PEER_ACCESS_UNSUPPORTED, "peer access is not supported between these two devices") \
    BOTH(218, InvalidPtx, INVALID_PTX, "a PTX JIT compilation failed") \
    BOTH(219, InvalidGraphicsContext, INVALID_GRAPHICS_CONTEXT, "invalid graphics context") \
    BOTH(220, NvlinkUncorrectable, NVLINK_UNCORRECTABLE, "uncorrectable NVLink error") \
    BOTH(221, JitCompilerNotFound, JIT_COMPILER_NOT_FOUND, "JIT compiler not found") \
    BOTH(222, UnsupportedPtxVersion, UNSUPPORTED_PTX_VERSION, "the PTX is newer than the driver") \
    BOTH(223, JitCompilationDisabled, JIT_COMPILATION_DISABLED, "JIT compilation is disabled") \
    BOTH(224, UnsupportedExecAffinity, UNSUPPORTED_EXEC_AFFINITY, "execution affinity is not supported") \
    BOTH(225, UnsupportedDevSideSync, UNSUPPORTED_DEVSIDE_SYNC, "device-side synchronization is not supported") \
    BOTH(226, Contained, CONTAINED, "an error on the device was contained") \
    BOTH(300, InvalidSource, INVALID_SOURCE, "device kernel source is invalid") \
    BOTH(301, FileNotFound, FILE_NOT_FOUND, "file not found") \
    BOTH(302, SharedObjectSymbolNotFound, SHARED_OBJECT_SYMBOL_NOT_FOUND, "shared object symbol not found") \
    BOTH(303, SharedObjectInitFailed, SHARED_OBJECT_INIT_FAILED, "shared object initialization failed") \
    BOTH(304, OperatingSystem, OPERATING_SYSTEM, "an operating system call failed") \
    BOTH(400, InvalidResourceHandle, INVALID_HANDLE, "invalid resource handle") \
    BOTH(401, IllegalState, ILLEGAL_STATE, "the operation cannot be performed in the present state") \
    BOTH(402, LossyQuery, LOSSY_QUERY, "the query would lose information") \
    BOTH(500, SymbolNotFound, NOT_FOUND, "named symbol not found") \
    BOTH(600, NotReady, NOT_READY, "device not ready") \
    BOTH(700, IllegalAddress, ILLEGAL_ADDRESS, "an illegal memory access was encountered") \
    BOTH(701, LaunchOutOfResources, LAUNCH_OUT_OF_RESOURCES, "too many resources requested for launch") \
    BOTH(702, LaunchTimeout, LAUNCH_TIMEOUT, "the launch timed out and was terminated") \
    BOTH(703, LaunchIncompatibleTexturing, LAUNCH_INCOMPATIBLE_TEXTURING, "launch uses an incompatible texturing mode") \
    BOTH(704, PeerAccessAlreadyEnabled, PEER_ACCESS_ALREADY_ENABLED, "peer access is already enabled") \
    BOTH(705, PeerAccessNotEnabled, PEER_ACCESS_NOT_ENABLED, "peer access has not been enabled") \
    BOTH(708, SetOnActiveProcess, PRIMARY_CONTEXT_ACTIVE, "cannot set while device is active in this process") \
    BOTH(709, ContextIsDestroyed, CONTEXT_IS_DESTROYED, "context is destroyed") \
    BOTH(710, Assert, ASSERT, "device-side assert triggered") \
    BOTH(711, TooManyPeers, TOO_MANY_PEERS, "too many peers") \
    BOTH(712, HostMemoryAlreadyRegistered, HOST_MEMORY_ALREADY_REGISTERED, "part or all of the memory range is already registered") \
    BOTH(713, HostMemoryNotRegistered, HOST_MEMORY_NOT_REGISTERED, "pointer is not in a registered memory range") \
    BOTH(714, HardwareStackError, HARDWARE_STACK_ERROR, "hardware stack error") \
    BOTH(715, IllegalInstruction, ILLEGAL_INSTRUCTION, "an illegal instruction was encountered") \
    BOTH(716, MisalignedAddress, MISALIGNED_ADDRESS, "misaligned address") \
    BOTH(717, InvalidAddressSpace, INVALID_ADDRESS_SPACE, "operation not supported on this address space") \
    BOTH(718, InvalidPc, INVALID_PC, "invalid program counter") \
    BOTH(719, LaunchFailure, LAUNCH_FAILED, "unspecified launch failure") \
    BOTH(720, CooperativeLaunchTooLarge, COOPERATIVE_LAUNCH_TOO_LARGE, "too many blocks in cooperative launch") \
    BOTH(721, TensorMemoryLeak, TENSOR_MEMORY_LEAK, "tensor memory was not freed") \
    BOTH(800, NotPermitted, NOT_PERMITTED, "operation not permitted") \
    BOTH(801, NotSupported, NOT_SUPPORTED, "operation not supported") \
    BOTH(802, SystemNotReady, SYSTEM_NOT_READY, "system not yet initialized") \
    BOTH(803, SystemDriverMismatch, SYSTEM_DRIVER_MISMATCH, "the display driver and the CUDA driver do not match") \
    BOTH(804, CompatNotSupportedOnDevice, COMPAT_NOT_SUPPORTED_ON_DEVICE, "forward compatibility is not supported on this device") \
    BOTH(805, MpsConnectionFailed, MPS_CONNECTION_FAILED, "cannot connect to the MPS server") \
    BOTH(806, MpsRpcFailure, MPS_RPC_FAILURE, "a call to the MPS server failed") \
    BOTH(807, MpsServerNotReady, MPS_SERVER_NOT_READY, "the MPS server is not ready") \
    BOTH(808, MpsMaxClientsReached, MPS_MAX_CLIENTS_REACHED, "too many MPS clients") \
    BOTH(809, MpsMaxConnectionsReached, MPS_MAX_CONNECTIONS_REACHED, "too many MPS connections") \
    BOTH(810, MpsClientTerminated, MPS_CLIENT_TERMINATED, "the MPS client was terminated") \
    BOTH(811, CdpNotSupported, CDP_NOT_SUPPORTED, "dynamic parallelism is not supported") \
    BOTH(812, CdpVersionMismatch, CDP_VERSION_MISMATCH, "versions of dynamic parallelism are mixed") \
    BOTH(900, StreamCaptureUnsupported, STREAM_CAPTURE_UNSUPPORTED, "operation not permitted when stream is capturing") \
    BOTH(901, StreamCaptureInvalidated, STREAM_CAPTURE_INVALIDATED, "operation failed due to a previous error during capture") \
    BOTH(902, StreamCaptureMerge, STREAM_CAPTURE_MERGE, "operation would merge separate captures") \
    BOTH(903, StreamCaptureUnmatched, STREAM_CAPTURE_UNMATCHED, "capture was not begun in this stream") \
    BOTH(904, StreamCaptureUnjoined, STREAM_CAPTURE_UNJOINED, "capturing stream has unjoined work") \
    BOTH(905, StreamCaptureIsolation, STREAM_CAPTURE_ISOLATION, "a dependency would cross the boundary of a capture") \
    BOTH(906, StreamCaptureImplicit, STREAM_CAPTURE_IMPLICIT, "the legacy stream would depend on a capturing stream") \
    BOTH(907, CapturedEvent, CAPTURED_EVENT, "the event was last recorded in a capturing stream") \
    BOTH(908, StreamCaptureWrongThread, STREAM_CAPTURE_WRONG_THREAD, "capture was begun by another thread") \
    BOTH(909, Timeout, TIMEOUT, "wait operation timed out") \
    BOTH(910, GraphExecUpdateFailure, GRAPH_EXEC_UPDATE_FAILURE, "the graph update was refused") \
    BOTH(911, ExternalDevice, EXTERNAL_DEVICE, "an external device reported an error") \
    BOTH(912, InvalidClusterSize, INVALID_CLUSTER_SIZE, "invalid cluster size") \
    BOTH(913, FunctionNotLoaded, FUNCTION_NOT_LOADED, "the function is not loaded") \
    BOTH(914, InvalidResourceType, INVALID_RESOURCE_TYPE, "invalid resource type") \
    BOTH(915, InvalidResourceConfiguration, INVALID_RESOURCE_CONFIGURATION, "invalid resource configuration") \
    BOTH(999, Unknown, UNKNOWN, "unknown error") \
    RUNTIME(10000, ApiFailureBase, "unrecognized driver error")
/* clang-format on */

#endif
