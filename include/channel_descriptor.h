/* cudaCreateChannelDesc<T>(): the texel format that a C++ type stands for. */
#ifndef __CHANNEL_DESCRIPTOR_H__
#define __CHANNEL_DESCRIPTOR_H__

#include "cuda_runtime_api.h"

#ifdef __cplusplus
extern "C++" {

namespace __heddle {
inline cudaChannelFormatDesc channels(int count, int bits, cudaChannelFormatKind kind) {
    cudaChannelFormatDesc format = {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0,
                                    kind};
    return format;
}
} // namespace __heddle

template <class T> inline cudaChannelFormatDesc cudaCreateChannelDesc() {
    return __heddle::channels(0, 0, cudaChannelFormatKindNone);
}

#define HEDDLE_FORMAT(type, count, kind) \
    template <> inline cudaChannelFormatDesc cudaCreateChannelDesc<type>() { \
        return __heddle::channels(count, 8 * (int)sizeof(type) / count, cudaChannelFormatKind##kind); \
    }
#define HEDDLE_FORMATS(scalar, vector, kind) \
    HEDDLE_FORMAT(scalar, 1, kind) \
    HEDDLE_FORMAT(vector##1, 1, kind) HEDDLE_FORMAT(vector##2, 2, kind) HEDDLE_FORMAT(vector##4, 4, kind)
HEDDLE_FORMAT(char, 1, Signed)
HEDDLE_FORMATS(signed char, char, Signed)
HEDDLE_FORMATS(unsigned char, uchar, Unsigned)
HEDDLE_FORMATS(short, short, Signed)
HEDDLE_FORMATS(unsigned short, ushort, Unsigned)
HEDDLE_FORMATS(int, int, Signed)
HEDDLE_FORMATS(unsigned, uint, Unsigned)
HEDDLE_FORMATS(float, float, Float)
#undef HEDDLE_FORMATS
#undef HEDDLE_FORMAT

inline cudaChannelFormatDesc cudaCreateChannelDescHalf() {
    return __heddle::channels(1, 16, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf1() { return cudaCreateChannelDescHalf(); }
inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() {
    return __heddle::channels(2, 16, cudaChannelFormatKindFloat);
}
inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() {
    return __heddle::channels(4, 16, cudaChannelFormatKindFloat);
}
}
#endif

#endif
