// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The table that the in-band client reads. Each row that is accepted survives being sent again. */
#include "service/inband/table.h"
#include "tests/fuzz/row.h"
#include "trap/wire.h"

static void compare(void *original, const struct tg_record *row)
{
	require_same_row(original, row);
}

static void check_row(void *count, const struct tg_record *row)
{
	uint8_t bytes[4096];
	struct tg_table_writer writer = tg_table_begin(bytes, sizeof(bytes));
	uint32_t omitted;

	require_good_row(row);
	tg_table_add(&writer, row);
	require(!tg_table_read(bytes, tg_table_end(&writer), compare, (void *)row, &omitted));
	require(writer.rows == 1 && !omitted);
	++*(uint32_t *)count;
}

static void check_table(const uint8_t *bytes, size_t size)
{
	uint32_t rows = 0, omitted;
	const char *mistake = tg_table_read(bytes, size, check_row, &rows, &omitted);

	if (mistake)
		require_message(mistake);
	else
		require(rows == tg_get_be(bytes + 4, 4) && omitted == tg_get_be(bytes + 8, 4));
}

/* The input is a table, and then the only row of one, which gets past the framing at once. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const size_t length = TG_TABLE_HEADER + 2 + size;
	g_autofree uint8_t *framed = g_malloc(length);
	struct tg_table_writer writer = tg_table_begin(framed, length);

	check_table(data, size);
	writer.rows = 1;
	tg_table_end(&writer);
	tg_put_be(framed + TG_TABLE_HEADER, 2, size);
	memcpy(framed + TG_TABLE_HEADER + 2, data, size);
	check_table(framed, length);
	return 0;
}
