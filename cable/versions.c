// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/versions.h"

#include <glib.h>

/* Its place, or `count`. */
static uint32_t find(const struct tg_version_vector *versions, uint64_t run)
{
	uint32_t at = 0;

	while (at < versions->count && versions->latest[at].run != run)
		at++;
	return at;
}

static uint32_t make_room(struct tg_version_vector *versions)
{
	uint32_t oldest = 0;

	if (versions->count < TG_MOST_RUNS)
		return versions->count++;
	for (uint32_t at = 1; at < versions->count; at++)
		if (versions->latest[at].number < versions->latest[oldest].number)
			oldest = at;
	versions->floor = MAX(versions->floor, versions->latest[oldest].number);
	return oldest;
}

static void note(struct tg_version_vector *versions, struct tg_version version)
{
	const uint32_t at = find(versions, version.run);

	if (at < versions->count)
		versions->latest[at].number = MAX(versions->latest[at].number, version.number);
	else if (version.run && (at < TG_MOST_RUNS || version.number > versions->floor))
		versions->latest[make_room(versions)] = version;
}

uint64_t tg_versions_highest(const struct tg_version_vector *versions)
{
	uint64_t highest = versions->floor;

	for (uint32_t at = 0; at < versions->count; at++)
		highest = MAX(highest, versions->latest[at].number);
	return highest;
}

struct tg_version tg_versions_next(struct tg_version_vector *versions, uint64_t run)
{
	const struct tg_version version = { run, tg_versions_highest(versions) + 1 };

	note(versions, version);
	return version;
}

void tg_versions_merge(struct tg_version_vector *versions, const struct tg_version_vector *other)
{
	for (uint32_t at = 0; at < other->count; at++)
		note(versions, other->latest[at]);
	versions->floor = MAX(versions->floor, other->floor);
}

bool tg_versions_have(const struct tg_version_vector *versions, struct tg_version version)
{
	const uint32_t at = find(versions, version.run);

	return at < versions->count && version.number <= versions->latest[at].number;
}

bool tg_versions_cover(const struct tg_version_vector *versions, struct tg_version version)
{
	if (find(versions, version.run) < versions->count)
		return tg_versions_have(versions, version);
	return !version.run || version.number <= versions->floor;
}
