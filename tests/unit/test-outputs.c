// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* What a fabric cannot bring about: disks that fill or hang, and more than the history holds. */
#include <glib.h>
#include <glib/gstdio.h>
#include <jansson.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include "service/metrics-worst.h"
#include "service/outputs.h"

#define LEDGER_PORTS 100000

/* The test's own time limit fails it. */
#define WAIT_FOR(condition)  \
	while (!(condition)) \
	g_usleep(1000)

static struct tg_services services;
static struct tg_options options;
static char *folder;
static atomic_uint errors, backend_calls;
static atomic_bool link_disabled, disk_hangs, disk_entered;

/* Takes the place of the C library's. */
int fsync(int fd)
{
	disk_entered = true;
	WAIT_FOR(!disk_hangs);
	return (int)syscall(SYS_fsync, fd);
}

static void read_status(void *context, struct tg_status *status)
{
	(void)context;
	backend_calls++;
	*status = (struct tg_status){ .options = options };
}

static size_t list_records(void *context, uint32_t *cursor, struct tg_record *records, size_t room)
{
	(void)context;
	backend_calls++;
	*records = (struct tg_record){ .row.cable.end.guid = 1 };
	return room && link_disabled && !(*cursor)++;
}

/* Port N has N traps, in a scattered order. Port 5 is noisy, and is listed again at the end. */
static size_t list_ports(void *context, uint32_t *cursor, struct tg_row *rows, size_t room)
{
	size_t count = 0;

	(void)context;
	for (; count < room && *cursor <= LEDGER_PORTS; ++*cursor) {
		const uint64_t n = *cursor == LEDGER_PORTS ? 5 : *cursor * 7919ULL % LEDGER_PORTS;

		rows[count++] =
			(struct tg_row){ .cable.end.guid = n,
					 .traps = { 0, n, 0 },
					 .chronic = n == 9,
					 .state = n == 5 ? TG_SHOWN_NOISY : TG_SHOWN_ACTIVE };
	}
	return count;
}

static void publish(void *context, struct tg_event *event)
{
	(void)context;
	tg_services_publish(&services, event);
	errors += event->kind == TG_EVENT_ERROR;
}

static void set_up(void)
{
	struct tg_backend backend = { .status = read_status,
				      .records = list_records,
				      .ports = list_ports,
				      .publish = publish };

	alarm(120);
	backend.cache_folder = folder = g_dir_make_tmp("trapguard-XXXXXX", NULL);
	g_assert_true(tg_services_init(&services, &backend));
	options = (struct tg_options){ .journal_size = 1 << 30 };
	g_snprintf(options.journal, sizeof(options.journal), "%s/journal", folder);
	g_snprintf(options.state_file, sizeof(options.state_file), "%s/state", folder);
	errors = 0;
}

static void tear_down(void)
{
	tg_outputs_free(atomic_exchange(&services.outputs, NULL));
	tg_history_free(services.history);
	g_unlink(options.journal);
	g_unlink(options.state_file);
	g_assert_cmpint(g_rmdir(folder), ==, 0);
	g_free(folder);
}

static void say(unsigned int count)
{
	while (count--)
		tg_services_say(&services, TG_EVENT_ACTIVE, "something");
}

/* Fails unless every line is whole. */
static json_t *read_journal(void)
{
	g_autofree char *text = NULL;
	json_t *events = json_array();

	g_assert_true(g_file_get_contents(options.journal, &text, NULL, NULL));
	for (char *line = text, *end; *line; line = end + 1) {
		g_assert_nonnull(end = strchr(line, '\n'));
		g_assert_false(
			json_array_append_new(events, json_loadb(line, end - line, 0, NULL)));
	}
	return events;
}

static json_int_t number_at(const json_t *events, size_t index, const char *key)
{
	return json_integer_value(json_object_get(json_array_get(events, index), key));
}

static void test_full_disk(void)
{
	struct rlimit usual;
	json_t *events;

	set_up();
	getrlimit(RLIMIT_FSIZE, &usual);
	setrlimit(RLIMIT_FSIZE, &(struct rlimit){ 1000, usual.rlim_max });
	services.outputs = tg_outputs_start(&services, &options);
	say(50);
	WAIT_FOR(errors);
	events = read_journal();
	say(50);
	setrlimit(RLIMIT_FSIZE, &usual);
	g_assert_cmpuint(json_array_size(events), >, 0);
	json_decref(events);

	tg_outputs_stop(services.outputs);
	events = read_journal();
	g_assert_cmpuint(errors, ==, 1);
	g_assert_cmpuint(json_array_size(events), ==, 101);
	for (size_t i = 0; i < 101; i++)
		g_assert_cmpint(number_at(events, i, "number"), ==, i + 1);
	json_decref(events);
	tear_down();
}

static void test_missed_events_are_counted(void)
{
	json_t *events;

	set_up();
	say(TG_HISTORY_SIZE + 25);
	services.outputs = tg_outputs_start(&services, &options);
	tg_outputs_stop(services.outputs);
	events = read_journal();
	g_assert_cmpuint(json_array_size(events), ==, TG_HISTORY_SIZE + 1);
	g_assert_cmpint(number_at(events, 0, "missed"), ==, 25);
	g_assert_cmpint(number_at(events, 1, "number"), ==, 26);
	json_decref(events);
	tear_down();
}

static void test_worst_ports(void)
{
	const uint64_t expected[] = { 5, 9, LEDGER_PORTS - 1, LEDGER_PORTS - 2 };
	struct tg_gate gate = { PTHREAD_MUTEX_INITIALIZER, &services };
	g_autoptr(GArray) rows = NULL;

	set_up();
	rows = tg_metrics_worst(&gate, G_N_ELEMENTS(expected));
	g_assert_cmpuint(rows->len, ==, G_N_ELEMENTS(expected));
	for (unsigned int i = 0; i < G_N_ELEMENTS(expected); i++)
		g_assert_cmpuint(g_array_index(rows, struct tg_row, i).cable.end.guid, ==,
				 expected[i]);
	tear_down();
}

static void test_hung_disk(void)
{
	unsigned int calls;

	set_up();
	services.outputs = tg_outputs_start(&services, &options);
	disk_hangs = link_disabled = true;
	tg_services_say(&services, TG_EVENT_DISABLED, "something");
	WAIT_FOR(disk_entered);
	say(2 * TG_HISTORY_SIZE);
	tg_outputs_stop(services.outputs);
	g_assert_cmpuint(errors, ==, 1);

	/* The thread wakes, and goes as far as the journal's first event. */
	calls = backend_calls;
	disk_hangs = false;
	WAIT_FOR(!access(options.journal, F_OK));
	g_assert_cmpuint(backend_calls, ==, calls);
	tear_down();
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/outputs/full-disk", test_full_disk);
	g_test_add_func("/outputs/missed-events", test_missed_events_are_counted);
	g_test_add_func("/outputs/worst-ports", test_worst_ports);
	g_test_add_func("/outputs/hung-disk", test_hung_disk);
	return g_test_run();
}
