/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Property tests run over fixed seeds, and name the seed that fails. */
#ifndef TESTS_UNIT_SEEDED_H
#define TESTS_UNIT_SEEDED_H

#include <glib.h>

static inline void tg_test_add_seeded(const char *path, GTestDataFunc test, unsigned int seeds)
{
	for (unsigned int seed = 1; seed <= seeds; seed++) {
		g_autofree char *name = g_strdup_printf("%s/seed-%u", path, seed);

		g_test_add_data_func_full(name, g_rand_new_with_seed(seed), test,
					  (GDestroyNotify)g_rand_free);
	}
}

/* From 0 to `bound` - 1. */
static inline unsigned int tg_test_below(gconstpointer generator, unsigned int bound)
{
	return g_rand_int((GRand *)generator) % bound;
}

#endif
