// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/stamps.h"

#include <glib.h>

/* Its place, or `count`. */
static uint32_t find(const struct tg_stamps *stamps, uint64_t run)
{
	uint32_t at = 0;

	while (at < stamps->count && stamps->latest[at].run != run)
		at++;
	return at;
}

static uint32_t make_room(struct tg_stamps *stamps)
{
	uint32_t oldest = 0;

	if (stamps->count < TG_MOST_RUNS)
		return stamps->count++;
	for (uint32_t at = 1; at < stamps->count; at++)
		if (stamps->latest[at].number < stamps->latest[oldest].number)
			oldest = at;
	stamps->floor = MAX(stamps->floor, stamps->latest[oldest].number);
	return oldest;
}

void tg_stamps_note(struct tg_stamps *stamps, struct tg_stamp stamp)
{
	const uint32_t at = find(stamps, stamp.run);

	if (at < stamps->count)
		stamps->latest[at].number = MAX(stamps->latest[at].number, stamp.number);
	else if (stamp.run && (at < TG_MOST_RUNS || stamp.number > stamps->floor))
		stamps->latest[make_room(stamps)] = stamp;
}

uint64_t tg_stamps_highest(const struct tg_stamps *stamps)
{
	uint64_t highest = stamps->floor;

	for (uint32_t at = 0; at < stamps->count; at++)
		highest = MAX(highest, stamps->latest[at].number);
	return highest;
}

struct tg_stamp tg_stamps_next(struct tg_stamps *stamps, uint64_t run)
{
	const struct tg_stamp stamp = { run, tg_stamps_highest(stamps) + 1 };

	tg_stamps_note(stamps, stamp);
	return stamp;
}

void tg_stamps_merge(struct tg_stamps *stamps, const struct tg_stamps *other)
{
	for (uint32_t at = 0; at < other->count; at++)
		tg_stamps_note(stamps, other->latest[at]);
	stamps->floor = MAX(stamps->floor, other->floor);
}

bool tg_stamps_have(const struct tg_stamps *stamps, struct tg_stamp stamp)
{
	const uint32_t at = find(stamps, stamp.run);

	return at < stamps->count && stamp.number <= stamps->latest[at].number;
}

bool tg_stamps_cover(const struct tg_stamps *stamps, struct tg_stamp stamp)
{
	if (find(stamps, stamp.run) < stamps->count)
		return tg_stamps_have(stamps, stamp);
	return !stamp.run || stamp.number <= stamps->floor;
}
