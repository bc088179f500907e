// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/record.h"

#include "trap/text.h"

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

TG_DEFINE_NAMES(tg_state_name, "quiet", "active", "noisy", "held", "disabled");

static int by_port(const struct tg_end_record *a, const struct tg_end_record *b)
{
	return ORDER(a->port.id.guid, b->port.id.guid) ?:
							 ORDER(a->port.id.number, b->port.id.number);
}

/* A chronic port stands between the active and the noisy. */
static unsigned int severity(const struct tg_end_record *end)
{
	return MAX(2 * end->state, end->chronic ? 2 * TG_NOISY - 1 : 0);
}

/* So does one whose cable has another cause. One that was only found disabled counts as quiet. */
static unsigned int rank(const struct tg_record *record)
{
	const unsigned int causes = tg_record_alarms(record);

	if (record->admin.unexplained && !causes)
		return 0;
	return MAX(record->admin.unexplained ? 0 : severity(&record->end),
		   causes & ~(1u << TG_CAUSE_TRAPS) || (causes && !record->peer.tracked) ?
			   2 * TG_NOISY - 1 :
			   0);
}

bool tg_record_is_second(const struct tg_record *record)
{
	const struct tg_end_record *end = &record->end, *peer = &record->peer;

	return peer->tracked && (ORDER(severity(peer), severity(end)) ?: by_port(end, peer)) > 0;
}

/* Not by rate, which would have a list change from one look to the next. */
int tg_record_worst_first(const void *first, const void *second)
{
	const struct tg_record *a = first, *b = second;

	if (rank(a) != rank(b))
		return ORDER(rank(b), rank(a));
	if (tg_record_is_muted(a) != tg_record_is_muted(b))
		return ORDER(tg_record_is_muted(a), tg_record_is_muted(b));
	return ORDER(tg_signals_total(b->end.traps), tg_signals_total(a->end.traps)) ?:
		       ORDER(b->flaps, a->flaps)				     ?:
		       by_port(&a->end, &b->end);
}

static int by_own_port(const void *first, const void *second)
{
	return by_port(&((const struct tg_record *)first)->end,
		       &((const struct tg_record *)second)->end);
}

/* A port that is evicted and returns while the table is read comes twice. */
static void drop_repeats(GArray *records)
{
	struct tg_record *record = (struct tg_record *)(void *)records->data;
	unsigned int kept = 0;

	g_array_sort(records, by_own_port);
	for (unsigned int i = 0; i < records->len; i++)
		if (!kept || by_own_port(&record[kept - 1], &record[i]))
			record[kept++] = record[i];
	g_array_set_size(records, kept);
}

void tg_records_keep_worst(GArray *records, size_t most)
{
	drop_repeats(records);
	g_array_sort(records, tg_record_worst_first);
	g_array_set_size(records, MIN(records->len, most));
}

void tg_records_offer(GArray *records, const struct tg_record *record, size_t most)
{
	g_array_append_vals(records, record, 1);
	if (records->len / 2 > most)
		tg_records_keep_worst(records, most);
}

struct tg_snapshot tg_snapshot_empty(void)
{
	return (struct tg_snapshot){ .records =
					     g_array_new(FALSE, FALSE, sizeof(struct tg_record)) };
}

void tg_snapshot_clear(struct tg_snapshot *snapshot)
{
	g_array_unref(snapshot->records);
}
