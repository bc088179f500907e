// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/inband/copy.h"

#include "record/codec.h"
#include "service/inband/row.h"
#include "trap/wire.h"

#define LONGEST_ENTRY (2 * TG_LONGEST_NUMBER + TG_LONGEST_ROW)
#define MOST_NUMBER (INT64_MAX / 2) /* so that it can go on rising, and be stored */
#define LATEST_TIME ((tg_time)1 << 62) /* in the year 2116 */

G_STATIC_ASSERT((9 + 2 * TG_MOST_RUNS + TG_BUDGET_MOST + 2 * TG_COPY_PARTS) * TG_LONGEST_NUMBER <=
		TG_COPY_LEAST_ROOM);

struct part {
	uint32_t digest;
	uint32_t count;
	size_t length;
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

/* A sum, since the order of the records means nothing. */
static void measure(const GArray *records, struct part parts[TG_COPY_PARTS])
{
	for (guint i = 0; i < records->len; i++) {
		const struct tg_record *record = &g_array_index(records, struct tg_record, i);
		struct part *part = &parts[part_of(record)];
		uint8_t entry[LONGEST_ENTRY];
		const size_t length = write_entry(entry, record);

		part->digest += digest_of(entry, length);
		part->count++;
		part->length += length;
	}
	for (struct part *part = parts; part < parts + TG_COPY_PARTS; part++)
		part->digest = part->digest ?: 1;
}

/* Returns a bit for each part that is to be sent. */
static uint64_t choose(const struct part parts[TG_COPY_PARTS], const struct tg_digests *theirs,
		       size_t room, bool *whole)
{
	uint64_t chosen = 0;

	*whole = true;
	for (unsigned int i = 0; i < TG_COPY_PARTS; i++) {
		if (parts[i].digest == theirs->parts[i])
			continue;
		*whole &= parts[i].length <= room;
		if (parts[i].length > room)
			continue;
		chosen |= (uint64_t)1 << i;
		room -= parts[i].length;
	}
	return chosen;
}

static void write_parts(struct tg_codec *codec, const GArray *records,
			const struct part parts[TG_COPY_PARTS], uint64_t chosen)
{
	uint32_t count = 0;

	tg_codec_number(codec, chosen, 0);
	for (unsigned int i = 0; i < TG_COPY_PARTS; i++) {
		if (chosen >> i & 1) {
			tg_codec_number(codec, parts[i].digest, 0);
			count += parts[i].count;
		}
	}
	tg_codec_number(codec, count, 0);
	for (guint i = 0; i < records->len; i++) {
		const struct tg_record *record = &g_array_index(records, struct tg_record, i);

		if (chosen >> part_of(record) & 1)
			codec->at += write_entry(codec->out + codec->at, record);
	}
}

size_t tg_copy_write(uint8_t *bytes, size_t room, const struct tg_snapshot *snapshot, tg_time time,
		     const struct tg_digests *theirs)
{
	struct part parts[TG_COPY_PARTS] = { 0 };
	struct tg_codec codec = { .out = bytes, .length = room };
	struct tg_snapshot head = *snapshot;
	uint64_t chosen;
	uint32_t digest;
	bool whole;

	tg_codec_number(&codec, TG_INBAND_VERSION, 0);
	walk_head(&codec, &head);
	digest = digest_of(bytes, codec.at) ?: 1;
	measure(snapshot->records, parts);
	chosen = choose(parts, theirs, room - TG_COPY_LEAST_ROOM, &whole);
	if (whole && !chosen && digest == theirs->head)
		return 0;
	tg_codec_number(&codec, digest, 0);
	tg_codec_number(&codec, time, 0);
	tg_codec_number(&codec, whole, 0);
	write_parts(&codec, snapshot->records, parts, chosen);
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

	if (tg_codec_number(&codec, 0, UINT8_MAX) != TG_INBAND_VERSION)
		return false;
	walk_head(&codec, &copy->snapshot);
	told.head = tg_codec_number(&codec, 0, UINT32_MAX);
	copy->time = tg_codec_number(&codec, 0, LATEST_TIME);
	copy->whole = tg_codec_number(&codec, 0, 1);
	copy->parts = tg_codec_number(&codec, 0, ((uint64_t)1 << TG_COPY_PARTS) - 1);
	for (unsigned int i = 0; i < TG_COPY_PARTS; i++)
		if (copy->parts >> i & 1)
			told.parts[i] = tg_codec_number(&codec, 0, UINT32_MAX);
	for (uint32_t left = tg_codec_number(&codec, 0, TG_MOST_ADMINS); left && !codec.failed;
	     left--)
		read_entry(&codec, copy);
	if (codec.failed)
		return false;
	*digests = told;
	return true;
}
