// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Usage: bench-history TRAPGUARD. A made-up year of a fabric: its report, and its compaction. */
#include <glib/gstdio.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "history/compact.h"
#include "tests/bench/timing.h"

#define DAYS 365
#define DAY (24 * TG_HOUR)
#define RUNS 5
#define LEAF_PORTS 20 /* to hosts, and as many to spines */

struct year {
	FILE *file;
	GString *line;
	GRand *random;
	unsigned int hosts;
	uint64_t lines;
	struct tg_entry entry;
};

static struct tg_port port_of(const char *kind, unsigned int node, unsigned int number)
{
	const uint64_t guid = 0x0002c90300000000 + ((uint64_t)*kind << 24) + node;
	struct tg_port port = { { guid, number },
				guid,
				node % 40000 + 1,
				.type = *kind == 'g' ? TG_NODE_HOST : TG_NODE_SWITCH };

	g_snprintf(port.name, sizeof(port.name),
		   *kind == 'g' ? "%s%05u mlx5_0" : "MF0;%s%u:MQM8700/U1", kind, node);
	return port;
}

/* Cables below `hosts` are those of hosts, and as many more join leaves and spines. */
static void choose(struct year *year, unsigned int cable)
{
	const unsigned int index = cable % year->hosts, port = index % LEAF_PORTS + 1;
	struct tg_event *event = &year->entry.event;

	event->port = port_of("leaf", index / LEAF_PORTS, port + (cable != index) * LEAF_PORTS);
	event->peer = cable == index ? port_of("gpu", index, 1) :
				       port_of("spine", index % (year->hosts / 40),
					       index / (year->hosts / 40) + 1);
}

static void put(struct year *year, enum tg_entry_type type)
{
	year->entry.type = type;
	tg_entry_format(g_string_truncate(year->line, 0), &year->entry);
	fputs(year->line->str, year->file);
	year->lines++;
}

static void say(struct year *year, enum tg_event_kind kind, enum tg_oper_state oper)
{
	year->entry.event.kind = kind;
	year->entry.event.oper = oper;
	year->entry.event.number++;
	put(year, TG_ENTRY_EVENT);
}

static void count(struct year *year, enum tg_total total, uint64_t number)
{
	year->entry.sum = (struct tg_sum){ 0 };
	year->entry.sum.totals[total] = number;
	put(year, TG_ENTRY_COUNTS);
}

static unsigned int below(struct year *year, unsigned int bound)
{
	return g_rand_int(year->random) % bound;
}

static void reboot(struct year *year)
{
	choose(year, below(year, year->hosts));
	say(year, TG_EVENT_DOWN, TG_OPER_IN_USE);
	count(year, TG_TOTAL_LOSSES, 1);
	say(year, TG_EVENT_UP, TG_OPER_IN_USE);
}

/* One cable in 50 is weak. One of their runs in 20 is noisy, and one in 200 ends in a disable. */
static void trap(struct year *year)
{
	const unsigned int fate = below(year, 200);

	choose(year, 49 * below(year, year->hosts / 25));
	say(year, TG_EVENT_ACTIVE, TG_OPER_IN_USE);
	if (fate < 10)
		say(year, TG_EVENT_NOISY, TG_OPER_IN_USE);
	count(year, TG_TOTAL_TRAPS + below(year, TG_SIGNALS), fate < 10 ? 251 : 2 + below(year, 9));
	if (fate)
		say(year, fate < 10 ? TG_EVENT_RECOVERED : TG_EVENT_QUIET, TG_OPER_IN_USE);
	else
		say(year, TG_EVENT_DISABLED, TG_OPER_DISABLED);
}

/* Each host reboots once a month, and each weak cable has two runs of traps a week. */
static uint64_t write_year(const char *path, unsigned int hosts)
{
	const unsigned int reboots = 12 * hosts, incidents = reboots + 104 * (hosts / 25);
	struct year year = { fopen(path, "we"), g_string_new(NULL), g_rand_new_with_seed(1), hosts,
			     .entry.event = { .time = g_get_real_time() * TG_USEC - DAYS * DAY,
					      .detail = "over 10 traps in a run, or the like" } };

	fputs(TG_HISTORY_HEADER, year.file);
	for (unsigned int i = 0; i < incidents; i++) {
		year.entry.event.time += DAYS * DAY / incidents;
		(below(&year, incidents) < reboots ? reboot : trap)(&year);
	}
	fclose(year.file);
	g_string_free(year.line, TRUE);
	g_rand_free(year.random);
	return year.lines;
}

static double seconds_of(char **argv)
{
	double times[RUNS];

	for (int i = 0; i < RUNS; i++) {
		const double start = tg_bench_now();
		int status = -1;

		g_spawn_sync(NULL, argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL,
			     NULL, NULL, NULL, NULL, &status, NULL);
		g_assert_cmpint(status, ==, 0);
		times[i] = (tg_bench_now() - start) / 1e9;
	}
	return tg_bench_median(times, RUNS);
}

static void measure(void *size, G_GNUC_UNUSED const char *text, size_t length)
{
	*(uint64_t *)size += length;
}

static void bench(char *command, unsigned int hosts)
{
	static char *const forms[] = { "--limit=50", "--json", "--csv", "--html" };
	g_autofree char *path = NULL;
	const int fd = g_file_open_tmp("trapguard-XXXXXX.history", &path, NULL);
	const uint64_t lines = write_year(path, hosts), size = lseek(fd, 0, SEEK_END);
	const double floor = seconds_of((char *[]){ "sha256sum", path, NULL });
	uint64_t compacted = 0;
	struct rusage usage;
	double start;

	printf("%u hosts: %" G_GUINT64_FORMAT " lines, %.0f MiB; sha256sum takes %.2f s\n", hosts,
	       lines, (double)size / (1 << 20), floor);
	for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
		const double seconds = seconds_of((char *[]){ command, "report", "--since=366d",
							      "--history", path, forms[i], NULL });

		getrusage(RUSAGE_CHILDREN, &usage);
		printf("  report %-10s %5.2f s, %4.1f times that; at most %ld MiB so far\n",
		       forms[i], seconds, seconds / floor, usage.ru_maxrss >> 10);
	}
	start = tg_bench_now();
	g_assert_cmpint(tg_history_compact(fd, size / 4 * 3, measure, &compacted), ==, 0);
	printf("  compaction to %.0f MiB: %.2f s\n", (double)compacted / (1 << 20),
	       (tg_bench_now() - start) / 1e9);
	close(fd);
	g_unlink(path);
}

int main(int argc, char **argv)
{
	g_assert_cmpint(argc, ==, 2);
	bench(argv[1], 5000);
	bench(argv[1], 50000);
	return 0;
}
