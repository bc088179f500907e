// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/inband/table.h"

#include <string.h>

#include "service/inband/request.h"
#include "trap/wire.h"

enum offset {
	AT_VERSION = 0,
	AT_FILTERED = 1,
	AT_HEADER_SIZE = 2,
	AT_ROWS = 4,
	AT_OMITTED = 8,
};

struct tg_table_writer tg_table_begin(uint8_t *bytes, size_t room)
{
	memset(bytes, 0, TG_TABLE_HEADER);
	bytes[AT_VERSION] = TG_INBAND_VERSION;
	tg_put_be(bytes + AT_HEADER_SIZE, 2, TG_TABLE_HEADER);
	return (struct tg_table_writer){ .bytes = bytes, .room = room, .length = TG_TABLE_HEADER };
}

void tg_table_add(struct tg_table_writer *writer, const struct tg_record *row)
{
	const bool troubled = row->end.state >= TG_NOISY || row->end.chronic || row->causes;
	const size_t room = troubled ? writer->room : writer->room / 4 * 3;
	uint8_t packed[TG_LONGEST_ROW];
	const size_t length = tg_row_write(packed, row);

	if (writer->length + length > room) {
		writer->omitted++;
		return;
	}
	memcpy(writer->bytes + writer->length, packed, length);
	writer->length += length;
	writer->rows++;
}

size_t tg_table_end(struct tg_table_writer *writer)
{
	writer->bytes[AT_FILTERED] = writer->filtered;
	tg_put_be(writer->bytes + AT_ROWS, 4, writer->rows);
	tg_put_be(writer->bytes + AT_OMITTED, 4, writer->omitted);
	return writer->length;
}

const char *tg_table_read(const uint8_t *bytes, size_t length, tg_table_row_fn *each, void *data,
			  uint32_t *omitted)
{
	size_t at;

	if (length < TG_TABLE_HEADER)
		return "it is too short for a header";
	if (bytes[AT_VERSION] != TG_INBAND_VERSION)
		return "it is of another version";
	at = tg_get_be(bytes + AT_HEADER_SIZE, 2);
	if (at < TG_TABLE_HEADER || at > length)
		return "its header has a wrong size";
	*omitted = tg_get_be(bytes + AT_OMITTED, 4);
	for (uint32_t left = tg_get_be(bytes + AT_ROWS, 4); left; left--) {
		struct tg_record row;
		const size_t taken = tg_row_read(bytes + at, length - at, &row);

		if (!taken)
			return "a row is cut short, or has a value out of range; after an upgrade, restart OpenSM";
		each(data, &row);
		at += taken;
	}
	return at == length ? NULL : "it has data after its last row";
}

bool tg_table_is_filtered(const uint8_t *bytes)
{
	return bytes[AT_FILTERED];
}
