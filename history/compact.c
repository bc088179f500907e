// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "history/compact.h"

#include <errno.h>
#include <string.h>

#include "history/stats-table.h"
#include "history/reader.h"

#define FINEST_SUM TG_MINUTE
#define SUM_SLACK 16 /* bytes by which the sum of a part can be longer than that of the whole */

/* Of the new file, for one cable. The lines about no cable have the last. Sizes are in bytes. */
struct share {
	const struct tg_stats *whole; /* NULL for those about no cable */
	uint64_t size; /* of its lines that are still to be read */
	uint64_t actions; /* of the actions among them: the events that are not routine */
	uint64_t sum_size;
	uint64_t recent; /* that much of its end stays as it is */
	uint64_t kept; /* the room for older actions */
	tg_time width; /* of a sum */
	bool dropped;
	bool summing;
};

struct compaction {
	struct tg_history_reader reader;
	struct tg_entry entry;
	struct tg_stats_table first_pass, second_pass;
	struct share *shares;
	uint32_t cables;
	GString *text;
	tg_history_put_fn *put;
	void *context;
};

static bool is_action(const struct tg_entry *entry)
{
	return tg_entry_is_event(entry) && !tg_event_is_routine(entry->event.kind);
}

static size_t format(struct compaction *compaction, const struct tg_entry *entry)
{
	tg_entry_format(g_string_truncate(compaction->text, 0), entry);
	return compaction->text->len;
}

static void measure(struct compaction *compaction)
{
	struct share *shares = compaction->shares, cableless = { 0 };
	struct tg_entry *entry = &compaction->entry;

	while (tg_history_next(&compaction->reader, entry)) {
		struct tg_stats *stats = tg_stats_table_find(&compaction->first_pass, entry);
		struct share *share = stats ? &shares[stats->index] : &cableless;

		share->size += compaction->reader.length + 1;
		share->actions += is_action(entry) ? compaction->reader.length + 1 : 0;
		if (stats)
			tg_stats_add(stats, entry, 0);
	}
	compaction->cables = compaction->first_pass.cables->len;
	shares[compaction->cables] = cableless;
	for (uint32_t i = 0; i < compaction->cables; i++) {
		shares[i].whole = compaction->first_pass.cables->pdata[i];
		tg_stats_entry(shares[i].whole, entry);
		shares[i].sum_size = format(compaction, entry) + SUM_SLACK;
	}
}

static uint64_t size_within(const struct share *share, uint64_t quota)
{
	return share->dropped ? 0 : MIN(share->size, MAX(quota, share->sum_size));
}

static uint64_t total_within(const struct compaction *compaction, uint64_t quota)
{
	uint64_t total = 0;

	for (uint32_t i = 0; i <= compaction->cables; i++)
		total += size_within(&compaction->shares[i], quota);
	return total;
}

static int least_needed_first(const void *first, const void *second)
{
	const struct tg_stats *a = *(const struct tg_stats *const *)first;
	const struct tg_stats *b = *(const struct tg_stats *const *)second;
	const int needed = (a->oper || a->reliability) - (b->oper || b->reliability);

	return needed ?: (a->last > b->last) - (a->last < b->last);
}

/* With so many cables that not even one sum of each fits. */
static void drop_cables(struct compaction *compaction, uint64_t room)
{
	GPtrArray *cables = compaction->first_pass.cables;
	uint64_t total = total_within(compaction, 0);

	g_ptr_array_sort(cables, least_needed_first);
	for (guint i = 0; total > room; i++) {
		const struct tg_stats *stats = cables->pdata[i];

		total -= size_within(&compaction->shares[stats->index], 0);
		compaction->shares[stats->index].dropped = true;
	}
}

/* The most that any one cable may have, so that all fit. */
static uint64_t find_quota(const struct compaction *compaction, uint64_t room)
{
	uint64_t quota = 0;

	for (uint64_t bit = UINT64_C(1) << 40; bit; bit >>= 1)
		if (total_within(compaction, quota | bit) <= room)
			quota |= bit;
	return quota;
}

/* Sums lie on one grid, whose width doubles, so that those of earlier compactions merge whole. */
static void divide(struct share *share, uint64_t quota)
{
	uint64_t sums;

	share->recent = size_within(share, quota);
	if (!share->whole || share->dropped || share->recent == share->size)
		return;
	sums = MAX(share->recent / 4 / share->sum_size, 1);
	share->recent -= sums * share->sum_size;
	share->kept = MIN(share->recent / 3, share->actions);
	share->recent -= share->kept;
	share->width = FINEST_SUM;
	while (share->whole->last / share->width - share->whole->sum.from / share->width >= sums &&
	       share->width <= share->whole->last)
		share->width *= 2;
}

static void put_entry(struct compaction *compaction, const struct tg_entry *entry)
{
	const size_t length = format(compaction, entry);

	compaction->put(compaction->context, compaction->text->str, length);
}

static void put_sum(struct compaction *compaction, struct share *share, struct tg_stats *stats)
{
	struct tg_entry sum;

	tg_stats_entry(stats, &sum);
	/* Its size was estimated with these names. */
	sum.event.port = share->whole->ends[0];
	sum.event.peer = share->whole->ends[1];
	put_entry(compaction, &sum);
	stats->sum = (struct tg_sum){ 0 };
	share->summing = false;
}

static void sum_up(struct compaction *compaction, struct share *share, struct tg_stats *stats)
{
	struct tg_entry *entry = &compaction->entry;

	if (entry->type == TG_ENTRY_KEPT)
		return;
	if (share->summing && entry->event.time / share->width > stats->last / share->width)
		put_sum(compaction, share, stats);
	tg_stats_add(stats, entry, 0);
	share->summing = true;
}

/* Keeps the event if it is among the cable's last actions. */
static void keep_action(struct compaction *compaction, struct share *share)
{
	struct tg_entry *entry = &compaction->entry;

	entry->type = TG_ENTRY_KEPT;
	if (share->actions > share->kept || format(compaction, entry) > share->kept)
		return;
	share->kept -= compaction->text->len;
	put_entry(compaction, entry);
}

static void rewrite_line(struct compaction *compaction)
{
	const struct tg_history_reader *reader = &compaction->reader;
	struct tg_stats *stats = tg_stats_table_find(&compaction->second_pass, &compaction->entry);
	struct share *share = &compaction->shares[stats ? stats->index : compaction->cables];
	const uint64_t size = MIN(reader->length + 1, share->size);

	if (share->size <= share->recent) {
		compaction->put(compaction->context, reader->line, reader->length);
		compaction->put(compaction->context, "\n", 1);
	} else if (stats && share->width) {
		sum_up(compaction, share, stats);
		if (is_action(&compaction->entry)) {
			keep_action(compaction, share);
			share->actions -= MIN(size, share->actions);
		}
	}
	share->size -= size;
	if (stats && share->summing && share->size <= share->recent)
		put_sum(compaction, share, stats);
}

static int compact(struct compaction *compaction, int fd, uint64_t room)
{
	uint64_t quota;

	tg_history_begin(&compaction->reader, fd);
	measure(compaction);
	if (compaction->reader.error)
		return compaction->reader.error;
	drop_cables(compaction, room);
	quota = find_quota(compaction, room);
	for (uint32_t i = 0; i <= compaction->cables; i++)
		divide(&compaction->shares[i], quota);

	compaction->put(compaction->context, TG_HISTORY_HEADER, strlen(TG_HISTORY_HEADER));
	tg_history_begin(&compaction->reader, fd);
	compaction->second_pass.most = compaction->cables;
	while (tg_history_next(&compaction->reader, &compaction->entry))
		rewrite_line(compaction);
	if (compaction->first_pass.out_of_memory || compaction->second_pass.out_of_memory)
		return -ENOMEM;
	return compaction->reader.error;
}

int tg_history_compact(int fd, uint64_t size, tg_history_put_fn *put, void *context)
{
	struct compaction *compaction = g_try_new0(struct compaction, 1);
	struct share *shares = g_try_new0(struct share, TG_MOST_COMPACTED_CABLES + 1);
	g_autoptr(GString) text = g_string_new(NULL);
	int error = -ENOMEM;

	if (compaction && shares) {
		compaction->shares = shares;
		compaction->text = text;
		compaction->put = put;
		compaction->context = context;
		tg_stats_table_init(&compaction->first_pass, TG_MOST_COMPACTED_CABLES);
		tg_stats_table_init(&compaction->second_pass, TG_MOST_COMPACTED_CABLES);
		error = compact(compaction, fd, size - strlen(TG_HISTORY_HEADER));
		tg_stats_table_clear(&compaction->second_pass);
		tg_stats_table_clear(&compaction->first_pass);
	}
	g_free(shares);
	g_free(compaction);
	return error;
}
