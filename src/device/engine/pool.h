/* The process's pool of workers. It serves one job at a time, and whoever offers a job works on it too. */
#pragma once

#include "base/macros.h"

/* Takes pieces of the job until none is left. The offering thread is worker 0; helpers count from 1. */
typedef void HdJob(void *context, unsigned worker);

/* The number of workers, the offering thread included. Starts no thread. */
unsigned hd_pool_size(void);
/* Invites the helpers, and wakes up to `wanted` sleeping ones. Returns false if another job has the pool. */
bool hd_pool_offer(HdJob *job, void *context, uint64_t wanted);
/* Ends a successful offer, and waits for the helpers that took it up. */
void hd_pool_withdraw(void);
