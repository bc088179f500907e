// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/listen/repeats.h"

struct sighting {
	uint64_t tid;
	uint64_t subject; /* who reported what */
	tg_time time;
};

static guint hash(const void *key)
{
	const struct sighting *sighting = key;

	return g_int64_hash(&sighting->tid) * 31 + g_int64_hash(&sighting->subject);
}

static gboolean equal(const void *left, const void *right)
{
	const struct sighting *a = left, *b = right;

	return a->tid == b->tid && a->subject == b->subject;
}

void tg_repeats_init(struct tg_repeats *repeats)
{
	*repeats = (struct tg_repeats){ .seen = g_hash_table_new_full(hash, equal, g_free, NULL) };
}

void tg_repeats_forget(struct tg_repeats *repeats)
{
	g_queue_clear(&repeats->by_age);
	g_hash_table_remove_all(repeats->seen);
}

void tg_repeats_destroy(struct tg_repeats *repeats)
{
	g_queue_clear(&repeats->by_age);
	g_hash_table_destroy(repeats->seen);
}

static void drop_oldest(struct tg_repeats *repeats)
{
	g_hash_table_remove(repeats->seen, g_queue_pop_head(&repeats->by_age));
}

bool tg_repeats_check(struct tg_repeats *repeats, uint16_t sm_lid, uint64_t tid,
		      const struct tg_notice *notice, tg_time now)
{
	const struct sighting this = {
		.tid = tid,
		.subject = (uint64_t)sm_lid << 48 | (uint64_t)notice->trap << 32 |
			   (uint64_t)notice->lid << 16 | notice->port,
		.time = now,
	};
	struct sighting *kept;

	while ((kept = g_queue_peek_head(&repeats->by_age)) &&
	       tg_since(now, kept->time) >= TG_REPEATS_LIFETIME)
		drop_oldest(repeats);
	if (g_hash_table_contains(repeats->seen, &this))
		return true;
	if (repeats->by_age.length >= TG_REPEATS_MOST)
		drop_oldest(repeats);
	kept = g_memdup2(&this, sizeof(this));
	g_hash_table_add(repeats->seen, kept);
	g_queue_push_tail(&repeats->by_age, kept);
	return false;
}
