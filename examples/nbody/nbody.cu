// Two galaxies collide. Every body pulls on every other, so a step costs n * n interactions.
//
// One thread sums the pull on one body. A block loads the others into shared memory a tile at a time, so that
// each is read from global memory once for the block and not once for each thread (Nyland, Harris and Prins,
// "Fast N-body simulation with CUDA", GPU Gems 3). Units are such that G = 1.
#include "../common/example.h"

#include <cmath>
#include <random>

constexpr int TILE = 256;
constexpr float SOFTENING_SQUARED = 0.08f * 0.08f; // bounds the force between bodies that pass closely
constexpr float TIME_STEP = 0.02f;
constexpr double ALLOWED_DRIFT = 0.01;

// Calls visit(dx, dy, dz, mass, 1 / distance) for every body. A body is (x, y, z, mass).
template <class Visit> __device__ void for_all_bodies(const float4 *bodies, int n, float4 me, Visit visit) {
    __shared__ float4 tile[TILE];
    for (int first = 0; first < n; first += TILE) {
        int mine = first + threadIdx.x;
        tile[threadIdx.x] = mine < n ? bodies[mine] : make_float4(0, 0, 0, 0);
        __syncthreads();
        for (int j = 0; j < TILE; j++) {
            float4 other = tile[j];
            float dx = other.x - me.x, dy = other.y - me.y, dz = other.z - me.z;
            visit(dx, dy, dz, other.w, rsqrtf(SOFTENING_SQUARED + dx * dx + dy * dy + dz * dz));
        }
        __syncthreads();
    }
}

// Threads past the last body still help to load tiles.
__global__ void kick(const float4 *bodies, float4 *velocities, int n, float dt) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float ax = 0, ay = 0, az = 0;
    for_all_bodies(bodies, n, bodies[min(i, n - 1)],
                   [&](float dx, float dy, float dz, float mass, float inverse) {
                       float pull = mass * inverse * inverse * inverse;
                       ax += dx * pull;
                       ay += dy * pull;
                       az += dz * pull;
                   });
    if (i >= n) return;
    float4 v = velocities[i];
    velocities[i] = make_float4(v.x + ax * dt, v.y + ay * dt, v.z + az * dt, 0);
}

__global__ void drift(float4 *bodies, const float4 *velocities, int n, float dt) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float4 p = bodies[i], v = velocities[i];
    bodies[i] = make_float4(p.x + v.x * dt, p.y + v.y * dt, p.z + v.z * dt, p.w);
}

// Adds each body's kinetic energy and its half of the potential energy of its pairs.
__global__ void add_energy(const float4 *bodies, const float4 *velocities, int n, double *total) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 me = bodies[min(i, n - 1)];
    double potential = me.w * rsqrtf(SOFTENING_SQUARED); // cancels the body's pull on itself
    for_all_bodies(bodies, n, me,
                   [&](float, float, float, float mass, float inverse) { potential -= mass * inverse; });
    if (i >= n) return;
    float4 v = velocities[i];
    atomicAdd(total, 0.5 * me.w * (v.x * v.x + v.y * v.y + v.z * v.z + potential));
}

struct State {
    std::vector<float4> bodies, velocities;
};

// A disc of mass 1, most of it in a central body, with the rest on circular orbits.
static void add_galaxy(State &state, int count, float2 centre, float2 velocity, float tilt,
                       std::mt19937 &random) {
    constexpr float CORE_MASS = 0.85f, INNER = 0.2f, OUTER = 1.0f;
    auto uniform = [&] { return random() * 0x1p-32f; };
    state.bodies.push_back(make_float4(centre.x, centre.y, 0, CORE_MASS));
    state.velocities.push_back(make_float4(velocity.x, velocity.y, 0, 0));
    for (int i = 1; i < count; i++) {
        float share = uniform(), radius = INNER + share * (OUTER - INNER),
              angle = 2 * float(M_PI) * uniform();
        float enclosed = CORE_MASS + share * (1 - CORE_MASS);
        float speed = radius * std::sqrt(enclosed / std::pow(radius * radius + SOFTENING_SQUARED, 1.5f));
        float c = std::cos(angle), s = std::sin(angle), flat = std::cos(tilt), up = std::sin(tilt);
        state.bodies.push_back(make_float4(centre.x + radius * c, centre.y + radius * s * flat,
                                           radius * s * up, (1 - CORE_MASS) / (count - 1)));
        state.velocities.push_back(
            make_float4(velocity.x - speed * s, velocity.y + speed * c * flat, speed * c * up, 0));
    }
}

static State two_galaxies(int n) {
    State state;
    std::mt19937 random(1);
    add_galaxy(state, n / 2, make_float2(-1.6f, -1.2f), make_float2(0.44f, -0.04f), 0.2f, random);
    add_galaxy(state, n - n / 2, make_float2(1.6f, 1.2f), make_float2(-0.44f, 0.04f), 0.8f, random);
    return state;
}

class Simulation {
    int n, blocks;
    float4 *bodies = nullptr, *velocities = nullptr;
    double *total = nullptr;

public:
    explicit Simulation(const State &state) : n(state.bodies.size()), blocks((n + TILE - 1) / TILE) {
        size_t bytes = n * sizeof(float4);
        check(cudaMalloc(&bodies, bytes), "allocating");
        check(cudaMalloc(&velocities, bytes), "allocating");
        check(cudaMalloc(&total, sizeof *total), "allocating");
        check(cudaMemcpy(bodies, state.bodies.data(), bytes, cudaMemcpyHostToDevice), "uploading");
        check(cudaMemcpy(velocities, state.velocities.data(), bytes, cudaMemcpyHostToDevice), "uploading");
    }
    Simulation(const Simulation &) = delete;
    ~Simulation() {
        cudaFree(bodies);
        cudaFree(velocities);
        cudaFree(total);
    }

    // Leapfrog, which keeps the energy from drifting.
    void step() {
        drift<<<blocks, TILE>>>(bodies, velocities, n, TIME_STEP / 2);
        kick<<<blocks, TILE>>>(bodies, velocities, n, TIME_STEP);
        drift<<<blocks, TILE>>>(bodies, velocities, n, TIME_STEP / 2);
        check(cudaGetLastError(), "launching a step");
        check(cudaDeviceSynchronize(), "running a step");
    }

    double energy() {
        double sum;
        check(cudaMemset(total, 0, sizeof sum), "clearing the energy");
        add_energy<<<blocks, TILE>>>(bodies, velocities, n, total);
        check(cudaGetLastError(), "launching the energy sum");
        check(cudaMemcpy(&sum, total, sizeof sum, cudaMemcpyDeviceToHost), "summing the energy");
        return sum;
    }

    State download() const {
        State state{std::vector<float4>(n), std::vector<float4>(n)};
        size_t bytes = n * sizeof(float4);
        check(cudaMemcpy(state.bodies.data(), bodies, bytes, cudaMemcpyDeviceToHost), "downloading");
        check(cudaMemcpy(state.velocities.data(), velocities, bytes, cudaMemcpyDeviceToHost), "downloading");
        return state;
    }
};

// Each body adds a small glow in its galaxy's colour, and the sum saturates like film.
static void draw(const std::vector<float4> &bodies, Picture &picture) {
    constexpr float VIEW = 8, COLOURS[2][3] = {{1.0f, 0.45f, 0.15f}, {0.2f, 0.45f, 1.0f}};
    constexpr int GLOW = 4;
    std::vector<float> light(picture.pixels.size());
    float scale = picture.width / VIEW, brightness = 9000.0f / bodies.size();
    for (size_t i = 0; i < bodies.size(); i++) {
        float x = bodies[i].x * scale + 0.5f * picture.width, y = 0.5f * picture.height - bodies[i].y * scale;
        if (!(x > GLOW && x < picture.width - GLOW && y > GLOW && y < picture.height - GLOW)) continue;
        for (int row = int(y) - GLOW; row <= int(y) + GLOW; row++) {
            for (int column = int(x) - GLOW; column <= int(x) + GLOW; column++) {
                float squared = (column - x) * (column - x) + (row - y) * (row - y);
                float glow = brightness * (std::exp(-squared) + 0.06f * std::exp(-squared / 6));
                for (int c = 0; c < 3; c++)
                    light[3 * (row * picture.width + column) + c] +=
                        glow * COLOURS[i >= bodies.size() / 2][c];
            }
        }
    }
    for (size_t i = 0; i < light.size(); i++)
        picture.pixels[i] = std::lround(255 * std::sqrt(1 - std::exp(-light[i])));
    picture.save();
}

// One step of a size that fills no tile exactly, against the same step in double precision on the host.
static bool verify() {
    constexpr int N = 2 * TILE + 77;
    State before = two_galaxies(N);
    Simulation simulation(before);
    simulation.step();
    State after = simulation.download();
    auto halfway = [&](int i) {
        float4 p = before.bodies[i], v = before.velocities[i];
        double dt = TIME_STEP / 2;
        return make_double3(p.x + v.x * dt, p.y + v.y * dt, p.z + v.z * dt);
    };
    int wrong = 0;
    for (int i = 0; i < N; i++) {
        double3 v = make_double3(before.velocities[i].x, before.velocities[i].y, before.velocities[i].z);
        for (int j = 0; j < N; j++) {
            double3 a = halfway(i), b = halfway(j), d = make_double3(b.x - a.x, b.y - a.y, b.z - a.z);
            double pull = TIME_STEP * before.bodies[j].w /
                          std::pow(SOFTENING_SQUARED + d.x * d.x + d.y * d.y + d.z * d.z, 1.5);
            v = make_double3(v.x + d.x * pull, v.y + d.y * pull, v.z + d.z * pull);
        }
        float4 got = after.velocities[i];
        wrong += !(std::fabs(got.x - v.x) + std::fabs(got.y - v.y) + std::fabs(got.z - v.z) < 1e-5);
    }
    printf("%d of %d velocities match the double-precision reference\n", N - wrong, N);
    return wrong == 0;
}

int main(int argc, char **argv) {
    long n = 12288, steps = 340;
    const char *output = "nbody.png";
    bool verifying = false;
    parse_options(argc, argv, "Simulates two galaxies that collide, and draws the result.",
                  {{"--bodies", &n, 4, 1 << 24, "bodies in all"},
                   {"--steps", &steps, 1, 1000000, "time steps"},
                   {"--output", &output, "the picture, as a PNG"},
                   {"--verify", &verifying, "only check a small case against a reference"}});
    if (verifying) return verify() ? 0 : 1;

    cudaDeviceProp device;
    check(cudaGetDeviceProperties(&device, 0), "looking for a device");
    Picture picture(output, 1200, 900);
    printf("%ld bodies on %s\n", n, device.name);
    Simulation simulation(two_galaxies(n));
    double first_energy = simulation.energy(), start = seconds_now();
    for (long step = 1; step <= steps; step++) {
        simulation.step();
        show_progress(step, steps, 1e-9 * n * n * step / (seconds_now() - start),
                      "billion interactions a second");
    }
    double last_energy = simulation.energy(), change = std::fabs(last_energy / first_energy - 1);
    bool conserved = change < ALLOWED_DRIFT;
    printf("energy went from %.6f to %.6f, a change of %.3f%%: %s\n", first_energy, last_energy, 100 * change,
           conserved ? "ok" : "too much");
    draw(simulation.download().bodies, picture);
    printf("wrote %s\n", output);
    return conserved ? 0 : 1;
}
