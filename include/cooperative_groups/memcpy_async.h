/* Copies that a group's threads share. Each thread has done its share when it returns, so to wait for a copy
 * is to wait for the group. */
#ifndef _COOPERATIVE_GROUPS_MEMCPY_ASYNC
#define _COOPERATIVE_GROUPS_MEMCPY_ASYNC
#if defined(__cplusplus) && defined(__CUDA__)

#include "../cooperative_groups.h"

namespace cooperative_groups {
namespace details {

template <class Piece, class Group>
__heddle_device void copy_pieces(const Group &group, void *to, const void *from, size_t bytes) {
    typedef Piece __attribute__((may_alias)) Any;
    for (size_t i = group.thread_rank(); i < bytes / sizeof(Piece); i += group.size())
        ((Any *)to)[i] = ((const Any *)from)[i];
}

} // namespace details

/* `bytes` may be a cuda::aligned_size_t. */
template <class Group, class T, class Size>
__heddle_device void memcpy_async(const Group &group, T *to, const T *from, const Size &bytes) {
    if (((size_t)to | (size_t)from | (size_t)bytes) % sizeof(unsigned) == 0)
        details::copy_pieces<unsigned>(group, to, from, (size_t)bytes);
    else details::copy_pieces<char>(group, to, from, (size_t)bytes);
}

/* Copies as many elements as both sides have. */
template <class Group, class T, class ToCount, class FromCount>
__heddle_device void memcpy_async(const Group &group, T *to, const ToCount &to_count, const T *from,
                                  const FromCount &from_count) {
    size_t count = (size_t)to_count < (size_t)from_count ? (size_t)to_count : (size_t)from_count;
    cooperative_groups::memcpy_async(group, to, from, count * sizeof(T));
}

template <class Group> __heddle_device void wait(const Group &group) { group.sync(); }
template <unsigned Pending, class Group> __heddle_device void wait_prior(const Group &group) { group.sync(); }

} // namespace cooperative_groups

#endif
#endif
