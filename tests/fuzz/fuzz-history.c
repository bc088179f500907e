// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The history file. Whatever it holds can be added up, and compacted to less with no damage. */
#include <sys/mman.h>
#include <unistd.h>

#include "history/stats-table.h"
#include "history/compact.h"
#include "history/reader.h"
#include "tests/fuzz/text.h"

static void put(void *fd, const char *text, size_t length)
{
	require(write(*(int *)fd, text, length) == (ssize_t)length);
}

/* Returns the damaged lines. */
static uint64_t add_up(int fd)
{
	static struct tg_history_reader reader;
	struct tg_entry entry;
	struct tg_stats_table table;

	require(tg_history_begin(&reader, fd) == TG_HISTORY_GOOD);
	tg_stats_table_init(&table, UINT32_MAX);
	while (tg_history_next(&reader, &entry)) {
		struct tg_stats *stats = tg_stats_table_find(&table, &entry);

		require_clean(entry.event.port.name, sizeof(entry.event.port.name));
		require_clean(entry.event.peer.name, sizeof(entry.event.peer.name));
		require_clean(entry.event.detail, sizeof(entry.event.detail));
		require(!stats == !entry.event.port.id.guid);
		if (!stats)
			continue;
		tg_stats_add(stats, &entry, 0);
		require(stats->sum.out <= stats->last);
		require(tg_stats_table_find(&table, &entry) == stats);
	}
	g_ptr_array_sort(table.cables, tg_stats_worst_first);
	tg_stats_table_clear(&table);
	return reader.damaged;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const size_t room = strlen(TG_HISTORY_HEADER) + size / 2;
	int old = memfd_create("old", 0), new = memfd_create("new", 0);

	put(&old, TG_HISTORY_HEADER, strlen(TG_HISTORY_HEADER));
	put(&old, (const char *)data, size);
	add_up(old);
	require(!tg_history_compact(old, room, put, &new));
	require((size_t)lseek(new, 0, SEEK_END) <= room && !add_up(new));
	close(old);
	close(new);
	return 0;
}
