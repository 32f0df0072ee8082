// Inputs for the tests of Thrust and CUB, and comparisons with what the standard library makes of them.
#pragma once

#include "check.h"

#include <algorithm>
#include <numeric>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <vector>

const int COUNT = 30011; // several tiles of every algorithm, and a part of one

// COUNT numbers below `limit`, in no order.
template <class T = int> std::vector<T> scrambled(int limit) {
    std::vector<T> numbers(COUNT);
    for (int i = 0; i < COUNT; i++) numbers[i] = T(i * 7919 % 20011 % limit);
    return numbers;
}

template <class T> std::vector<T> sorted(std::vector<T> numbers) {
    std::sort(numbers.begin(), numbers.end());
    return numbers;
}

template <class T> T *raw(thrust::device_vector<T> &vector) { return vector.data().get(); }

template <class T> bool starts_with(const thrust::device_vector<T> &got, const std::vector<T> &wanted) {
    thrust::host_vector<T> copy = got;
    return copy.size() >= wanted.size() && std::equal(wanted.begin(), wanted.end(), copy.begin());
}

struct IsOdd {
    __host__ __device__ bool operator()(int x) const { return x % 2; }
};

inline std::vector<int> odd_ones(std::vector<int> numbers) {
    numbers.erase(std::stable_partition(numbers.begin(), numbers.end(), IsOdd()), numbers.end());
    return numbers;
}
