// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The lines of a history, what they add up to, and their compaction. */
#include <sys/mman.h>
#include <unistd.h>

#include "history/stats-table.h"
#include "history/compact.h"
#include "history/reader.h"
#include "tests/unit/seeded.h"

#define START (1800000000 * TG_SEC)
#define DAY (24 * TG_HOUR)

struct past {
	GString *text;
	tg_time now;
};

struct reading {
	struct tg_stats_table table;
	GArray *events;
	uint64_t damaged;
	enum tg_history_kind kind;
};

static struct past begin(void)
{
	return (struct past){ g_string_new(TG_HISTORY_HEADER), START };
}

static struct tg_port port_of(uint64_t guid)
{
	struct tg_port port = { .id = { guid, guid ? 7 : 0 }, .node_guid = guid };

	if (guid)
		g_snprintf(port.name, sizeof(port.name), "node %u", (unsigned int)guid);
	return port;
}

static void add(struct past *past, uint64_t port, uint64_t peer, struct tg_entry entry)
{
	entry.event.time = past->now;
	entry.event.port = port_of(port);
	entry.event.peer = port_of(peer);
	tg_entry_format(past->text, &entry);
}

#define SAY(past, port, peer, name, then, ...) \
	add(past, port, peer,                  \
	    (struct tg_entry){                 \
		    .event = { .kind = TG_EVENT_##name, .oper = TG_OPER_##then, __VA_ARGS__ } })
#define COUNT(past, port, peer, ...) \
	add(past, port, peer, (struct tg_entry){ TG_ENTRY_COUNTS, .sum.totals = { __VA_ARGS__ } })

static int file_of(const GString *text)
{
	const int fd = memfd_create("history", 0);

	g_assert_cmpint(write(fd, text->str, text->len), ==, text->len);
	return fd;
}

static struct reading read_past(const struct past *past, tg_time since)
{
	static struct tg_history_reader reader;
	const int fd = file_of(past->text);
	struct reading reading = { .kind = tg_history_begin(&reader, fd),
				   .events = g_array_new(FALSE, FALSE, sizeof(struct tg_event)) };
	struct tg_entry entry;

	tg_stats_table_init(&reading.table, UINT32_MAX);
	while (tg_history_next(&reader, &entry)) {
		struct tg_stats *stats = tg_stats_table_find(&reading.table, &entry);

		if (stats)
			tg_stats_add(stats, &entry, since);
		if (tg_entry_is_event(&entry))
			g_array_append_val(reading.events, entry.event);
	}
	for (guint i = 0; i < reading.table.cables->len; i++)
		tg_stats_advance(reading.table.cables->pdata[i], past->now, since);
	reading.damaged = reader.damaged;
	close(fd);
	return reading;
}

static void clear(struct reading *reading)
{
	tg_stats_table_clear(&reading->table);
	g_array_unref(reading->events);
}

static void end(struct past *past)
{
	g_string_free(past->text, TRUE);
}

#define PAST(name) __attribute__((cleanup(end))) struct past name = begin()
#define READING(name, past, since) \
	__attribute__((cleanup(clear))) struct reading name = read_past(past, since)

static const struct tg_stats *stats_of(const struct reading *reading, uint64_t guid)
{
	return tg_stats_table_find_port(&reading->table, port_of(guid).id);
}

static struct tg_sum sum_of(const struct past *past, uint64_t guid, tg_time since)
{
	READING(reading, past, since);

	return stats_of(&reading, guid)->sum;
}

static void put(void *text, const char *bytes, size_t length)
{
	g_string_append_len(text, bytes, (gssize)length);
}

static void compact(struct past *past, uint64_t size)
{
	const int fd = file_of(past->text);

	g_assert_cmpint(tg_history_compact(fd, size, put, g_string_truncate(past->text, 0)), ==, 0);
	g_assert_cmpuint(past->text->len, <=, size);
	close(fd);
}

/* Every later release must read these lines so. */
static void test_format_1_stays_readable(void)
{
	static const char lines[] =
		"sum\t1800000000000\ta\t7\tb\t12\t1\t2\t0\tleaf 1\t0\t1\t3\t1\t2\t3\t0\t0\t0\t5\t1\t7\t8\t9"
		"\t1700000000000\t4000\t1\t2\t3\t2\n"
		"kept\t1800000000001\ta\t7\tb\t12\t1\t2\t0\tleaf 1\t0\t2\t9\tdisabled\t0\t0\t0\t1\t2\t3\toff\n"
		"counts\t1800000001000\tc\t1\tc\t3\t0\t1\t1\th\xc3\xb6st\ta\t7\tb\t12\t1\t2\t0\tleaf 1"
		"\t10\t20\t30\t100\t0\t0\t0\t0\t0\t0\t0\n"
		"out\t1800000002000\ta\t7\tb\t12\t1\t2\t0\tleaf 1\t0\t2\t4\n"
		"event\t1800000003000\t0\t0\t0\t4\treload\t6\t1000\t0\t0\t0\t0\trefused\n";
	static const uint64_t totals[TG_TOTALS] = { 101, 2, 3, 10, 20, 30, 5, 1, 7, 8, 9 };
	PAST(past);

	g_string_append(past.text, lines);
	past.now += 3 * TG_SEC;
	READING(reading, &past, 0);
	const struct tg_stats *stats = stats_of(&reading, 0xa);
	const struct tg_event *events = (struct tg_event *)(void *)reading.events->data;

	g_assert_cmpuint(reading.damaged, ==, 0);
	g_assert_cmpuint(reading.table.cables->len, ==, 1);
	g_assert_cmpmem(stats->sum.totals, sizeof(totals), totals, sizeof(totals));
	g_assert_true(stats->ends[1].name_shared);
	g_assert_cmpstr(stats->ends[1].name, ==, "h\xc3\xb6st");
	g_assert_true(stats->ends[0].lid == 12 && stats->ends[0].lmc == 1);
	g_assert_cmpuint(stats->sum.from, ==, 1700000000 * TG_SEC);
	g_assert_cmpuint(stats->sum.out, ==, 7 * TG_SEC);
	g_assert_true(stats->sum.disables == 2 && stats->sum.repairs == 2);
	g_assert_true(stats->sum.relapses == 4 && stats->sum.causes == 7);
	g_assert_true(events[0].kind == TG_EVENT_DISABLED && events[0].traps[2] == 3);
	g_assert_true(events[1].ordered && events[1].refused && events[1].uid == 1000);
}

static void test_unknown_keys_are_skipped(void)
{
	PAST(past);

	COUNT(&past, 1, 2, 5);
	g_string_insert(past.text, (gssize)past.text->len - 1, "\terrors.later=7");
	add(&past, 1, 2, (struct tg_entry){ TG_ENTRY_OUT, .sum.causes = 2 });
	g_string_insert(past.text, (gssize)past.text->len - 1, "\tcauses.later=1\tnote=a b");
	READING(reading, &past, 0);
	const struct tg_sum *sum = &stats_of(&reading, 1)->sum;

	g_assert_cmpuint(reading.damaged, ==, 0);
	g_assert_true(sum->totals[0] == 5 && sum->causes == 2 && !tg_sum_errors(sum));
}

/* A line that did not fit would lose its end. */
static void test_longest_lines_fit(void)
{
	struct tg_entry entry;
	PAST(past);

	memset(&entry, 'x', sizeof(entry));
	entry.event.kind = TG_EVENT_DISABLE_FAILED;
	entry.event.oper = TG_OPER_DISABLED;
	entry.reliability = TG_REPAIRED;
	for (entry.type = 0; entry.type < TG_ENTRY_TYPES; entry.type++) {
		tg_entry_format(g_string_truncate(past.text, 0), &entry);
		g_assert_cmpuint(past.text->len, <, TG_ENTRY_SIZE - 512);
	}
}

static void test_names_cannot_forge_fields_or_lines(void)
{
	struct tg_entry entry = { .event = { .time = START,
					     .kind = TG_EVENT_NOISY,
					     .muted = true,
					     .port = { { 1, 2 }, .name = "a\tb\nevent\t1\033[2J" },
					     .detail = "c\td\r" } };
	PAST(past);

	tg_entry_format(past.text, &entry);
	READING(reading, &past, 0);
	const struct tg_event *event = &g_array_index(reading.events, struct tg_event, 0);

	g_assert_true(reading.events->len == 1 && !reading.damaged && event->muted);
	g_assert_cmpstr(event->port.name, ==, "a?b?event?1?[2J");
	g_assert_cmpstr(event->detail, ==, "c?d?");
}

static void test_damage_loses_only_its_own_line(void)
{
	PAST(past);
	size_t whole;

	COUNT(&past, 1, 2, 5);
	g_string_append(past.text, "counts\t17\n");
	for (int i = 0; i < 200000; i++)
		g_string_append_c(past.text, '\0');
	g_string_append_c(past.text, '\n');
	COUNT(&past, 1, 2, 70);
	whole = past.text->len;
	COUNT(&past, 1, 2, 900, [TG_TOTALS - 1] = 1234);
	while (g_string_truncate(past.text, past.text->len - 1)->len >= whole) {
		READING(reading, &past, 0);

		g_assert_cmpuint(stats_of(&reading, 1)->sum.totals[0], ==, 75);
		g_assert_cmpuint(reading.damaged, ==, 2);
	}
}

static void test_first_lines(void)
{
	static const struct {
		const char *text;
		enum tg_history_kind kind;
	} cases[] = {
		{ "", TG_HISTORY_EMPTY },
		{ "trapguard-history 1", TG_HISTORY_EMPTY },
		{ "trapguard-history 1\r\n", TG_HISTORY_GOOD },
		{ "trapguard-history 2\n", TG_HISTORY_NEWER },
		{ "trapguard-history 10\n", TG_HISTORY_NEWER },
		{ "root:x:0:0\n", TG_HISTORY_FOREIGN },
	};
	PAST(past);

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_string_assign(past.text, cases[i].text);
		READING(reading, &past, 0);

		g_assert_cmpint(reading.kind, ==, cases[i].kind);
	}
}

static void test_a_cable_is_a_pair_of_ports(void)
{
	PAST(past);

	COUNT(&past, 1, 0, 1);
	COUNT(&past, 2, 1, 20, [TG_TOTAL_PEER_TRAPS] = 2);
	COUNT(&past, 2, 0, 30);
	COUNT(&past, 1, 3, 400);
	COUNT(&past, 1, 0, 500);
	COUNT(&past, 1, 2, 4);
	READING(reading, &past, 0);

	g_assert_cmpuint(reading.table.cables->len, ==, 2);
	g_assert_cmpuint(stats_of(&reading, 2)->sum.totals[TG_TOTAL_TRAPS], ==, 7);
	g_assert_cmpuint(stats_of(&reading, 2)->sum.totals[TG_TOTAL_PEER_TRAPS], ==, 50);
	g_assert_cmpuint(stats_of(&reading, 3)->sum.totals[TG_TOTAL_TRAPS], ==, 900);
}

static void test_time_out_of_service_is_that_within_the_report(void)
{
	PAST(past);

	SAY(&past, 1, 2, DRAINED, DRAINED, );
	past.now += DAY;
	SAY(&past, 2, 1, DISABLED, DISABLED, );
	past.now += 2 * DAY;
	COUNT(&past, 1, 2, 1);
	past.now += DAY;
	SAY(&past, 1, 2, ENABLED, IN_USE, );
	past.now += 10 * DAY;
	g_assert_cmpuint(sum_of(&past, 1, 0).out, ==, 4 * DAY);
	g_assert_cmpuint(sum_of(&past, 1, START + 2 * DAY).out, ==, 2 * DAY);
	g_assert_cmpuint(sum_of(&past, 1, START + 5 * DAY).out, ==, 0);
	SAY(&past, 1, 2, DISABLED, DISABLED, );
	past.now += 40 * DAY;
	g_assert_cmpuint(sum_of(&past, 1, past.now - 30 * DAY).out, ==, 30 * DAY);
}

static void test_a_relapse_takes_a_repair(void)
{
	PAST(past);

	SAY(&past, 1, 2, RELEASE, IN_USE, .ordered = true);
	SAY(&past, 1, 2, NOISY, IN_USE, );
	SAY(&past, 1, 2, RECOVERED, IN_USE, );
	SAY(&past, 1, 2, RELEASE, IN_USE, .ordered = true, .refused = true);
	SAY(&past, 1, 2, NOISY, IN_USE, );
	SAY(&past, 1, 2, DISABLED, DISABLED, );
	SAY(&past, 1, 2, RESET, IN_USE, );
	SAY(&past, 1, 2, DISABLED, DISABLED, );
	SAY(&past, 1, 2, RELEASE, DISABLED, .ordered = true);
	g_assert_cmpuint(sum_of(&past, 1, 0).repairs, ==, 0);
	SAY(&past, 1, 2, ENABLED, IN_USE, );
	SAY(&past, 1, 2, COPIED, IN_USE, );
	SAY(&past, 1, 2, ACTIVE, IN_USE, );
	g_assert_true(sum_of(&past, 1, 0).repairs == 1 && !sum_of(&past, 1, 0).relapses);
	past.now += 90 * DAY;
	SAY(&past, 2, 1, FLAPPING, IN_USE, );
	SAY(&past, 1, 2, NOISY, IN_USE, );
	g_assert_cmpuint(sum_of(&past, 1, past.now).relapses, ==, 1);
	g_assert_cmpuint(sum_of(&past, 1, past.now).repairs, ==, 0);
}

static void test_ranking(void)
{
	static const uint64_t order[] = { 5, 3, 7, 1, 11, 9 };
	PAST(past);

	COUNT(&past, 1, 2, 5000);
	SAY(&past, 3, 4, NOISY, IN_USE, );
	COUNT(&past, 3, 4, 150);
	SAY(&past, 5, 6, DISABLED, DISABLED, );
	SAY(&past, 5, 6, ENABLED, IN_USE, );
	SAY(&past, 5, 6, NOISY, IN_USE, );
	COUNT(&past, 5, 6, 100);
	SAY(&past, 7, 8, FLAPPING, IN_USE, );
	COUNT(&past, 7, 8, [TG_TOTAL_LOSSES] = 20, [TG_TOTAL_FORGIVEN] = 6);
	SAY(&past, 9, 10, DRAINED, DRAINED, );
	COUNT(&past, 11, 12, [TG_TOTAL_ERRORS] = 1);
	past.now += DAY;
	READING(reading, &past, 0);

	g_ptr_array_sort(reading.table.cables, tg_stats_worst_first);
	for (size_t i = 0; i < G_N_ELEMENTS(order); i++)
		g_assert_true(reading.table.cables->pdata[i] == stats_of(&reading, order[i]));
}

static unsigned int count_events(const struct reading *reading, uint64_t guid,
				 enum tg_event_kind kind)
{
	unsigned int count = 0;

	for (guint i = 0; i < reading->events->len; i++) {
		const struct tg_event *event = &g_array_index(reading->events, struct tg_event, i);

		count += event->port.id.guid == guid && event->kind == kind;
	}
	return count;
}

static void test_a_storm_pushes_out_only_its_own_routine(void)
{
	PAST(past);
	g_autofree char *others = NULL;

	for (uint64_t guid = 10; guid < 110; guid += 2)
		SAY(&past, guid, guid + 1, ACTIVE, IN_USE, );
	others = g_strdup(past.text->str);
	SAY(&past, 1, 2, RELEASE, IN_USE, .ordered = true, .detail = "reseated");
	for (unsigned int i = 1; i <= 10000; i++) {
		past.now += TG_MINUTE;
		SAY(&past, 1, 2, DOWN, IN_USE, );
		COUNT(&past, 1, 2, [TG_TOTAL_LOSSES] = 1);
		SAY(&past, 0, 0, REJECTED, IN_USE, );
		if (past.text->len > 64000)
			compact(&past, 48000);
	}
	READING(reading, &past, 0);

	g_assert_true(g_str_has_prefix(past.text->str, others));
	g_assert_cmpuint(stats_of(&reading, 1)->sum.totals[TG_TOTAL_LOSSES], ==, 10000);
	g_assert_cmpuint(count_events(&reading, 1, TG_EVENT_RELEASE), ==, 1);
	g_assert_cmpuint(count_events(&reading, 1, TG_EVENT_DOWN), >, 50);
	/* The sums are fine enough to tell one day from the week. */
	g_assert_cmpuint(sum_of(&past, 1, past.now - DAY).totals[TG_TOTAL_LOSSES], <, 1441 + 512);
}

static void test_with_too_many_cables_the_sound_and_old_go_first(void)
{
	PAST(past);

	SAY(&past, 1, 2, DISABLED, DISABLED, );
	for (uint64_t guid = 10; guid < 2000; guid += 2) {
		past.now += TG_SEC;
		COUNT(&past, guid, guid + 1, 1);
	}
	compact(&past, 20000);
	READING(reading, &past, 0);

	g_assert_cmpint(stats_of(&reading, 1)->oper, ==, TG_OPER_DISABLED);
	g_assert_null(stats_of(&reading, 10));
	g_assert_nonnull(stats_of(&reading, 1998));
	g_assert_cmpuint(past.text->len, >, 19000);
}

static void add_anything(struct past *past, gconstpointer random)
{
	const uint64_t cable = 2 + 2 * tg_test_below(random, 1 + tg_test_below(random, 30));
	const unsigned int side = tg_test_below(random, 2);
	struct tg_entry entry = { .type = tg_test_below(random, 2) ? TG_ENTRY_COUNTS :
								     TG_ENTRY_EVENT,
				  .event = { .kind = tg_test_below(random, TG_EVENT_KINDS),
					     .oper = tg_test_below(random, TG_OPER_STATES),
					     .ordered = true } };

	entry.type = tg_test_below(random, 50) ? entry.type : TG_ENTRY_OUT;
	entry.sum.totals[tg_test_below(random, TG_TOTALS)] = tg_test_below(random, 100000);
	add(past, cable + side, cable + !side, entry);
}

static void test_compaction_keeps_every_total(gconstpointer random)
{
	const uint64_t size = 8000 + tg_test_below(random, 40000);
	PAST(whole);
	PAST(small);

	for (int i = 0; i < 3000; i++) {
		const size_t start = whole.text->len;

		/* Now and then the clock is set back. */
		whole.now += tg_test_below(random, 100000) * TG_SEC - 1000 * TG_SEC;
		add_anything(&whole, random);
		g_string_append(small.text, whole.text->str + start);
		if (small.text->len > size / 3 * 4)
			compact(&small, size);
	}
	small.now = whole.now;
	READING(wanted, &whole, 0);
	READING(got, &small, 0);

	g_assert_true(got.table.cables->len == wanted.table.cables->len && !got.damaged);
	for (guint i = 0; i < wanted.table.cables->len; i++) {
		const struct tg_stats *a = wanted.table.cables->pdata[i];
		const struct tg_stats *b = stats_of(&got, a->ends[0].id.guid);
		const bool swapped = a->ends[0].id.guid != b->ends[0].id.guid;

		g_assert_true(a->oper == b->oper && a->reliability == b->reliability);
		for (enum tg_total total = 0; total < TG_TOTALS; total++)
			g_assert_cmpuint(
				a->sum.totals[total], ==,
				b->sum.totals[swapped && total < TG_TOTAL_LOSSES ?
						      (total + TG_SIGNALS) % TG_TOTAL_LOSSES :
						      total]);
		g_assert_true(a->sum.from == b->sum.from && a->sum.out == b->sum.out);
		g_assert_true(a->sum.disables == b->sum.disables &&
			      a->sum.repairs == b->sum.repairs);
		g_assert_cmpuint(a->sum.relapses, ==, b->sum.relapses);
		g_assert_cmpuint(a->sum.causes, ==, b->sum.causes);
	}
}

#define ADD(name) g_test_add_func("/history/" #name, test_##name)

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	ADD(format_1_stays_readable);
	ADD(unknown_keys_are_skipped);
	ADD(longest_lines_fit);
	ADD(names_cannot_forge_fields_or_lines);
	ADD(damage_loses_only_its_own_line);
	ADD(first_lines);
	ADD(a_cable_is_a_pair_of_ports);
	ADD(time_out_of_service_is_that_within_the_report);
	ADD(a_relapse_takes_a_repair);
	ADD(ranking);
	ADD(a_storm_pushes_out_only_its_own_routine);
	ADD(with_too_many_cables_the_sound_and_old_go_first);
	tg_test_add_seeded("/history/compaction", test_compaction_keeps_every_total, 10);
	return g_test_run();
}
