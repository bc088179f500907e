/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The stopwatch of the benchmarks. */
#ifndef TESTS_BENCH_TIMING_H
#define TESTS_BENCH_TIMING_H

#include <stdlib.h>
#include <time.h>

/* In nanoseconds. */
static inline double tg_bench_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static inline int tg_bench_ascending(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

static inline double tg_bench_median(double *times, size_t count)
{
	qsort(times, count, sizeof(*times), tg_bench_ascending);
	return times[count / 2];
}

#endif
