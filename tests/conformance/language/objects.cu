// C++ in kernels: classes, pointers to functions and members, lambdas, recursion, the heap, and variables
// whose initial values hold addresses.
// fibers: allowed
#include "expect.h"

#include <algorithm>
#include <array>
#include <nvfunctional>
#include <tuple>

struct Named {
    __device__ virtual char initial() const = 0;
    __device__ virtual ~Named() {}
};
struct Counted {
    int *destroyed = nullptr;
    __device__ virtual int count() const { return 1; }
    __device__ int twice() const { return 2 * count(); }
    __device__ virtual ~Counted() { ++*destroyed; }
};
struct Cat : virtual Counted, Named {
    int lives;
    __device__ Cat(int lives) : lives(lives) {}
    __device__ char initial() const override { return 'c'; }
    __device__ int count() const override { return lives; }
};
struct Dog : Named, virtual Counted {
    __device__ char initial() const override { return 'd'; }
};

__global__ void classes() {
    int t = threadIdx.x, destroyed = 0;
    bool is_cat = hidden(t % 3 == 0);
    Cat *cat = is_cat ? new Cat(t) : nullptr;
    Dog *dog = is_cat ? nullptr : new Dog;
    Named *named = is_cat ? (Named *)cat : dog;
    Counted *counted = is_cat ? (Counted *)cat : dog;
    counted->destroyed = &destroyed;
    EXPECT(named->initial(), is_cat ? 'c' : 'd');
    int (Counted::*member)() const = hidden(t % 2) ? &Counted::count : &Counted::twice;
    EXPECT((counted->*member)(), (is_cat ? t : 1) * (t % 2 ? 1 : 2));
    delete named;
    EXPECT(destroyed, 1);

    int *numbers = new int[t + 1]();
    EXPECT(numbers[t], 0);
    delete[] numbers;
    alignas(Cat) char room[sizeof(Cat)];
    EXPECT(hidden(new (room) Cat(9))->count(), 9);
    EXPECT(hidden(malloc(size_t(1) << 50)) == nullptr, true);
}

typedef int Operation(int, int);
__device__ int add(int a, int b) { return a + b; }
static __device__ int subtract(int a, int b) { return a - b; }
template <int Factor> __device__ int scale(int a, int) { return Factor * a; }

struct Node {
    char tag;
    const Node *next;
    const char *name;
    __int128 wide;
};
__device__ Node leaves[2] = {{1}, {2}};
__device__ Node nodes[2] = {{3, &leaves[1], "first", (__int128)5 << 64}, {4, &leaves[0], &"second"[3], -1}};
__device__ Operation *operations[] = {add, subtract, scale<3>};
__constant__ double weights[1000] = {0.5, 0, -2};
__device__ const double *last_weight = &weights[2];
template <class T> __device__ T per_type = T(7) / 2;

__device__ int next_ticket() {
    static int ticket = 100;
    return atomicAdd(&ticket, 1);
}

__global__ void variables(Operation *from_host) {
    int t = threadIdx.x;
    EXPECT(operations[t % 3](t, 5), t % 3 == 0 ? t + 5 : t % 3 == 1 ? t - 5 : 3 * t);
    EXPECT(from_host == subtract, true);
    EXPECT(from_host(t, 1), t - 1);
    EXPECT(nodes[t % 2].next->tag, 2 - t % 2);
    EXPECT(nodes[t % 2].name[1], t % 2 ? 'n' : 'i');
    EXPECT((long long)(nodes[t % 2].wide >> 64), t % 2 ? -1 : 5);
    EXPECT(*last_weight + weights[999 - t], -2);
    EXPECT(per_type<int> + per_type<float>, 6.5f);
    EXPECT((next_ticket() - 100u) / blockDim.x, 0);
}

__device__ bool is_odd(unsigned n);
__device__ bool is_even(unsigned n) { return n == 0 || is_odd(n - 1); }
__device__ bool is_odd(unsigned n) { return n != 0 && is_even(n - 1); }
__noinline__ __device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

__noinline__ __device__ int first_of(int first, ...) { return first; }

template <class... T> __device__ auto product(T... factors) { return (factors * ...); }

template <class Function> __global__ void functions(Function from_host) {
    int t = threadIdx.x;
    const int expected[] = {0, 1, 1, 2, 3, 5, 8, 13};
    EXPECT(fibonacci(t % 8), expected[t % 8]);
    EXPECT(is_even(t % 8), t % 2 == 0);
    EXPECT(first_of(t, 0.5, 'x'), t);
    EXPECT(product(t, 2L, 0.5), t);
    EXPECT(from_host(t), t + 11);

    auto counter = [total = t](auto step) mutable { return total += step; };
    counter(2);
    EXPECT(counter(short(3)), t + 5);
    auto [low, high] = std::make_tuple(std::min(t, 9), std::clamp(t, 3, 20));
    std::array<int, 2> pair{low, high};
    EXPECT(pair[hidden(t % 2)], t % 2 ? max(3, min(t, 20)) : min(t, 9));

    char text[12];
    memset(text, 'a' + t % 26, sizeof text);
    memcpy(text + 1, "heddle", hidden(t % 7));
    EXPECT(text[t % 7], t % 7 ? "heddle"[t % 7 - 1] : 'a' + t % 26);
    memmove(text + 1, text, hidden(11));
    EXPECT(text[t % 7 + 1], t % 7 ? "heddle"[t % 7 - 1] : 'a' + t % 26);
    char *on_stack = (char *)alloca(hidden(t + 1));
    on_stack[t] = t;
    EXPECT(hidden(on_stack)[t], t);
}

struct Owner {
    int *alive;
    __host__ __device__ Owner(int *alive) : alive(alive) { ++*alive; }
    __host__ __device__ Owner(const Owner &other) : Owner(other.alive) {}
    __host__ __device__ ~Owner() { --*alive; }
    __host__ __device__ int operator()(int x) const { return x + *alive; }
};

// An argument is the object that its constructor made, and a plain one is a copy.
struct Anchored {
    const Anchored *self = this;
    __device__ Anchored() {}
    __device__ Anchored(const Anchored &) {}
};
// NOLINTNEXTLINE(performance-unnecessary-value-param): the copy is what is tested
__device__ __noinline__ bool stays_put(Anchored object, int2 plain) {
    return ++plain.x == 2 && object.self == &object;
}

__global__ void wrappers() {
    Anchored anchored;
    int2 plain = {hidden(1), 0};
    EXPECT(stays_put(anchored, plain) + hidden(stays_put)(Anchored(), plain) + plain.x, 3);

    int t = threadIdx.x, alive = 0;
    nvstd::function<int(int)> small = [t](int x) { return x * t; }, owning = Owner(&alive), copy = owning;
    EXPECT(small(3), 3 * t);
    EXPECT(copy(10), 12);
    copy = small;
    owning = (int (*)(int)) nullptr;
    EXPECT(copy(2) + alive + (owning != nullptr), 2 * t);
}

int main() {
    EXPECT_OF(wrappers<<<1, 40>>>());
    CHECK_EQUAL(nvstd::function<long(int)>(toupper)('a'), 'A');
    EXPECT_OF(classes<<<2, 40>>>());
    Operation *second = nullptr;
    CHECK_CUDA(cudaMemcpyFromSymbol(&second, operations, sizeof second, sizeof second));
    EXPECT_OF(variables<<<1, 40>>>(second));
    int offset = 11;
    EXPECT_OF(functions<<<1, 40>>>([=] __device__(int x) { return x + offset; }));
    return check_finish();
}
