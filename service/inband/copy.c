// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/inband/copy.h"

#include <string.h>

#include "record/codec.h"
#include "service/inband/table.h"
#include "trap/wire.h"

#define LONGEST_ENTRY (2 * TG_LONGEST_NUMBER + TG_LONGEST_ROW)
#define MOST_NUMBER (INT64_MAX / 2) /* so that it can go on rising, and be stored */
#define LATEST_TIME ((tg_time)1 << 62) /* in the year 2116 */

G_STATIC_ASSERT((10 + 2 * TG_MOST_RUNS + TG_BUDGET_MOST + 2 * TG_COPY_PARTS) * TG_LONGEST_NUMBER <=
		TG_COPY_LEAST_ROOM);

/* By part. */
struct sizes {
	uint32_t records[TG_COPY_PARTS];
	size_t bytes[TG_COPY_PARTS];
};

static void walk_version(struct tg_codec *codec, struct tg_version *version)
{
	version->run = tg_codec_number(codec, version->run, UINT64_MAX);
	version->number = tg_codec_number(codec, version->number, MOST_NUMBER);
}

static void walk_head(struct tg_codec *codec, struct tg_snapshot *snapshot)
{
	struct tg_version_vector *versions = &snapshot->versions;
	struct tg_budget *budget = &snapshot->budget;

	versions->floor = tg_codec_number(codec, versions->floor, MOST_NUMBER);
	versions->count = tg_codec_number(codec, versions->count, TG_MOST_RUNS);
	for (uint32_t i = 0; i < versions->count; i++)
		walk_version(codec, &versions->latest[i]);
	budget->count = tg_codec_number(codec, budget->count, TG_BUDGET_MOST);
	for (uint32_t i = 0; i < budget->count; i++)
		budget->spent[i] = tg_codec_number(codec, budget->spent[i], UINT64_MAX);
}

static uint32_t digest_of(const uint8_t *bytes, size_t length)
{
	g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
	uint8_t digest[16];
	size_t size = sizeof(digest);

	g_checksum_update(checksum, bytes, (gssize)length);
	g_checksum_get_digest(checksum, digest, &size);
	return tg_get_be(digest, 4);
}

static size_t write_entry(uint8_t *bytes, const struct tg_record *record)
{
	struct tg_codec codec = { .out = bytes, .length = LONGEST_ENTRY };
	struct tg_version version = record->admin.version;

	walk_version(&codec, &version);
	return codec.at + tg_row_write(bytes + codec.at, record);
}

static unsigned int part_of(const struct tg_record *record)
{
	return tg_copy_part_of(tg_record_target(record));
}

/* A part's digest is a sum, since the order of its records means nothing. It is never 0. */
static void measure(const GArray *records, struct sizes *sizes, struct tg_digests *digests)
{
	for (guint i = 0; i < records->len; i++) {
		const struct tg_record *record = &g_array_index(records, struct tg_record, i);
		const unsigned int part = part_of(record);
		uint8_t entry[LONGEST_ENTRY];
		const size_t length = write_entry(entry, record);

		digests->parts[part] += digest_of(entry, length);
		sizes->records[part]++;
		sizes->bytes[part] += length;
	}
	for (unsigned int part = 0; part < TG_COPY_PARTS; part++)
		digests->parts[part] = digests->parts[part] ?: 1;
}

/* Chooses the parts that differ and fit, and returns how many records they have. */
static uint32_t choose(struct tg_copy *copy, const struct sizes *sizes,
		       const struct tg_digests *ours, const struct tg_digests *theirs, size_t room)
{
	uint32_t count = 0;

	for (unsigned int i = 0; i < TG_COPY_PARTS; i++) {
		if (ours->parts[i] == theirs->parts[i])
			continue;
		copy->whole &= sizes->bytes[i] <= room;
		if (sizes->bytes[i] > room)
			continue;
		copy->parts |= (uint64_t)1 << i;
		room -= sizes->bytes[i];
		count += sizes->records[i];
	}
	return count;
}

/* What stands between the head and the records. */
static void walk_summary(struct tg_codec *codec, struct tg_copy *copy, struct tg_digests *digests,
			 uint32_t *count)
{
	digests->head = tg_codec_number(codec, digests->head, UINT32_MAX);
	copy->time = tg_codec_number(codec, copy->time, LATEST_TIME);
	copy->whole = tg_codec_number(codec, copy->whole, 1);
	copy->parts = tg_codec_number(codec, copy->parts, ((uint64_t)1 << TG_COPY_PARTS) - 1);
	for (unsigned int i = 0; i < TG_COPY_PARTS; i++)
		if (copy->parts >> i & 1)
			digests->parts[i] = tg_codec_number(codec, digests->parts[i], UINT32_MAX);
	*count = tg_codec_number(codec, *count, TG_MOST_ADMINS);
}

size_t tg_copy_write(uint8_t *bytes, size_t room, const struct tg_snapshot *snapshot, tg_time time,
		     const struct tg_digests *theirs)
{
	struct tg_copy copy = { .snapshot = *snapshot, .time = time, .whole = true };
	struct tg_codec codec = { .out = bytes, .length = room };
	struct tg_digests ours = { 0 };
	struct sizes sizes = { 0 };
	uint32_t count;

	tg_codec_number(&codec, TG_INBAND_VERSION, 0);
	walk_head(&codec, &copy.snapshot);
	ours.head = digest_of(bytes, codec.at) + snapshot->inventory ?: 1;
	measure(snapshot->records, &sizes, &ours);
	if (!memcmp(&ours, theirs, sizeof(ours)))
		return 0;
	count = choose(&copy, &sizes, &ours, theirs, room - TG_COPY_LEAST_ROOM);
	walk_summary(&codec, &copy, &ours, &count);
	for (guint i = 0; i < snapshot->records->len; i++) {
		const struct tg_record *record =
			&g_array_index(snapshot->records, struct tg_record, i);

		if (copy.parts >> part_of(record) & 1)
			codec.at += write_entry(bytes + codec.at, record);
	}
	if (snapshot->inventory)
		tg_codec_number(&codec, snapshot->inventory, 0);
	return codec.at;
}

static void read_entry(struct tg_codec *codec, struct tg_copy *copy)
{
	struct tg_version version = { 0 };
	struct tg_record record;
	size_t taken;

	walk_version(codec, &version);
	taken = tg_row_read(codec->in + codec->at, codec->length - codec->at, &record);
	codec->at += taken;
	record.admin.version = version;
	codec->failed |=
		!taken || !tg_record_is_cable(&record) || !(copy->parts >> part_of(&record) & 1);
	if (!codec->failed)
		g_array_append_val(copy->snapshot.records, record);
}

bool tg_copy_read(const uint8_t *bytes, size_t length, struct tg_copy *copy,
		  struct tg_digests *digests)
{
	struct tg_codec codec = { .in = bytes, .length = length };
	struct tg_digests told = *digests;
	uint32_t count = 0;

	if (tg_codec_number(&codec, 0, UINT8_MAX) != TG_INBAND_VERSION)
		return false;
	walk_head(&codec, &copy->snapshot);
	walk_summary(&codec, copy, &told, &count);
	while (count-- && !codec.failed)
		read_entry(&codec, copy);
	/* A master that has no inventory ends its answer here. */
	if (!codec.failed && codec.at < codec.length)
		copy->snapshot.inventory = tg_codec_number(&codec, 0, UINT32_MAX);
	if (codec.failed)
		return false;
	*digests = told;
	return true;
}
