// Device buffers in MPI calls, which count as copies.
// tidy: skip
// clang-format off
#include <mpi.h>

#include "cases.h"

__global__ void fill(int *p) { p[B * 256 + T] = 7; } // note
__global__ void increment(int *p) { p[B * 256 + T] += 1; }

int main() {
    const int count = 256 * 1024;
    int rank, *sent = fresh<int>(count), *received = fresh<int>(count);
    MPI_Init(nullptr, nullptr);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    fill<<<count / 256, 256>>>(sent);
    cudaDeviceSynchronize();
    MPI_Sendrecv(sent, count, MPI_INT, 1 - rank, 0, received, count, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    increment<<<count / 256, 256>>>(received);
    expect(received + count - 1, 8);

    fill<<<1, 256>>>(sent);
    MPI_Allreduce(sent, received, 4, MPI_INT, MPI_SUM, MPI_COMM_WORLD); // error: race
    cudaDeviceSynchronize();
    MPI_Bcast(zeros<int>(3), 4, MPI_INT, 0, MPI_COMM_WORLD); // error: out-of-bounds
    int total = *(volatile int *)received; // error: host-access

    MPI_Request requests[2];
    MPI_Irecv(received, count, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(sent, count, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &requests[1]);
    increment<<<1, 256>>>(zeros<int>(256));
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    expect(received + count - 1, 7);
    MPI_Finalize();
    return total != 14;
}
