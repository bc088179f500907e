/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the benchmarks measure with: time and memory. */
#ifndef TESTS_BENCH_TIMING_H
#define TESTS_BENCH_TIMING_H

#include <glib.h>
#include <stdlib.h>
#include <string.h>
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

/* Bytes, without the pages of code that the first run brings in. */
static inline size_t tg_bench_resident(void)
{
	g_autofree char *text = NULL;

	if (!g_file_get_contents("/proc/self/status", &text, NULL, NULL))
		g_error("cannot read /proc/self/status");
	return g_ascii_strtoull(strchr(strstr(text, "RssAnon:"), ':') + 1, NULL, 10) * 1024;
}

#endif
