// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* What a fabric cannot bring about: disks that fill or hang, and more events than are kept. */
#include <fcntl.h>
#include <glib.h>
#include <glib/gstdio.h>
#include <jansson.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#include "history/reader.h"
#include "service/services.h"
#include "plan/plan.h"

/* The test's own time limit fails it. */
#define WAIT_FOR(condition)  \
	while (!(condition)) \
	g_usleep(1000)

static struct tg_backend backend;
static struct tg_warnings warnings = { .lock = PTHREAD_MUTEX_INITIALIZER };
static struct tg_services *services;
static struct tg_options options;
static char *folder;
static atomic_uint errors, backend_calls, stored, uncollected;
static atomic_bool link_disabled, disk_hangs, disk_entered;

/* Takes the place of the C library's. */
int fsync(int fd)
{
	disk_entered = true;
	WAIT_FOR(!disk_hangs);
	return (int)syscall(SYS_fsync, fd);
}

static void read_options(void *context, struct tg_options *copy)
{
	(void)context;
	backend_calls++;
	*copy = options;
}

static void read_revision(void *context, uint64_t *revision)
{
	(void)context;
	backend_calls++;
	*revision = link_disabled;
}

static void take_snapshot(void *context, struct tg_snapshot *snapshot)
{
	const struct tg_record record = { .end.port.id.guid = 1 };

	(void)context;
	backend_calls++;
	g_array_append_vals(snapshot->records, &record, link_disabled);
}

static void note_stored(void *context, uint64_t revision)
{
	(void)context;
	backend_calls++;
	stored = revision;
}

static void take_plan(void *context, struct tg_plan *plan)
{
	(void)context;
	backend_calls++;
	tg_plan_free(plan);
}

static size_t find_port(void *context, const struct tg_port_spec *spec, struct tg_record *rows,
			size_t room)
{
	(void)context;
	g_assert_cmpuint(room, >, 0);
	*rows = (struct tg_record){ .end.port.id = { spec->guid, spec->port } };
	return 1;
}

static bool give_order(void *context, const struct tg_order *order, char outcome[TG_DETAIL_SIZE],
		       char warning[TG_DETAIL_SIZE])
{
	(void)context;
	*outcome = *warning = '\0';
	link_disabled = order->kind == TG_ORDER_DISABLE;
	tg_recent_nudge(backend.recent);
	return true;
}

static enum tg_order_progress read_progress(void *context, const struct tg_order *order,
					    char outcome[TG_DETAIL_SIZE])
{
	(void)context;
	(void)order;
	*outcome = '\0';
	return stored ? TG_ORDER_TAKEN : TG_ORDER_OPEN;
}

static void collect(void *context, struct tg_collection *collection)
{
	(void)context;
	collection->cables[0] =
		(struct tg_cable_totals){ .port.id.guid = 1,
					  .totals = { atomic_exchange(&uncollected, 0) } };
	collection->count = !!collection->cables[0].totals[0];
	collection->done = true;
}

static void publish(void *context, struct tg_event *event)
{
	(void)context;
	event->time = g_get_real_time() * TG_USEC;
	tg_recent_add(backend.recent, event);
	errors += event->kind == TG_EVENT_ERROR;
}

static void read_inventory_version(G_GNUC_UNUSED void *context, uint32_t *version)
{
	*version = 0;
}

static void set_up(void)
{
	alarm(120);
	folder = g_dir_make_tmp("trapguard-XXXXXX", NULL);
	backend = (struct tg_backend){ .cache_folder = folder,
				       .recent = tg_recent_new(),
				       .warnings = &warnings,
				       .find = find_port,
				       .order = give_order,
				       .progress = read_progress,
				       .options = read_options,
				       .revision = read_revision,
				       .snapshot = take_snapshot,
				       .stored = note_stored,
				       .inventory_version = read_inventory_version,
				       .plan = take_plan,
				       .collect = collect,
				       .publish = publish };
	options = (struct tg_options){ .journal_size = 1 << 30, .history_size = 256 << 10 };
	g_snprintf(options.history_file, sizeof(options.history_file), "%s/history", folder);
	g_snprintf(options.journal, sizeof(options.journal), "%s/journal", folder);
	g_snprintf(options.state_file, sizeof(options.state_file), "%s/state", folder);
	g_snprintf(options.socket, sizeof(options.socket), "%s/socket", folder);
	errors = 0;
	stored = 0;
	link_disabled = false;
	disk_entered = false;
}

static void tear_down(void)
{
	free(backend.recent);
	g_unlink(options.journal);
	g_unlink(options.history_file);
	g_unlink(options.state_file);
	g_assert_cmpint(g_rmdir(folder), ==, 0);
	g_free(folder);
}

static void say(unsigned int count)
{
	while (count--)
		tg_backend_say(&backend, TG_EVENT_ACTIVE, "something");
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
	services = tg_services_start(&backend);
	say(50);
	WAIT_FOR(errors);
	events = read_journal();
	say(50);
	setrlimit(RLIMIT_FSIZE, &usual);
	g_assert_cmpuint(json_array_size(events), >, 0);
	json_decref(events);

	tg_services_stop(services);
	events = read_journal();
	g_assert_cmpuint(errors, ==, 1);
	g_assert_cmpuint(json_array_size(events), ==, 101);
	for (size_t i = 0; i < 101; i++)
		g_assert_cmpint(number_at(events, i, "number"), ==, i + 1);
	json_decref(events);
	tear_down();
}

static bool is_warned(const char *words)
{
	struct tg_warning warning;

	return tg_warnings_get(&warnings, TG_WARNING_STATE_FILE, &warning) &&
	       strstr(warning.message, words);
}

/* Orders a disable on the socket, and fails unless it is told as unstored, with such a warning. */
static void expect_unstored(const char *words)
{
	static const char request[] =
		"{\"version\":1,\"command\":\"disable\",\"port\":\"0x10000/1\"}\n";
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	const int fd = socket(AF_UNIX, SOCK_STREAM, 0);
	char reply[8192] = "";

	g_strlcpy(address.sun_path, options.socket, sizeof(address.sun_path));
	g_assert_cmpint(connect(fd, (struct sockaddr *)&address, sizeof(address)), ==, 0);
	g_assert_cmpint(send(fd, request, strlen(request), 0), ==, strlen(request));
	g_assert_cmpint(recv(fd, reply, sizeof(reply) - 1, MSG_WAITALL), >, 0);
	close(fd);
	g_assert_nonnull(
		strstr(reply, "\"stored\":false,\"warning\":\"a restart of OpenSM would forget"));
	WAIT_FOR(is_warned(words));
}

static void test_state_file_on_a_full_disk(void)
{
	struct rlimit usual;

	set_up();
	*options.journal = '\0';
	getrlimit(RLIMIT_FSIZE, &usual);
	setrlimit(RLIMIT_FSIZE, &(struct rlimit){ 100, usual.rlim_max });
	services = tg_services_start(&backend);
	expect_unstored(g_strerror(EFBIG));
	setrlimit(RLIMIT_FSIZE, &usual);
	tg_services_stop(services);
	g_assert_false(is_warned(""));
	tear_down();
}

static void test_state_file_on_a_slow_disk(void)
{
	set_up();
	services = tg_services_start(&backend);
	disk_hangs = true;
	expect_unstored("has not answered");
	disk_hangs = false;
	WAIT_FOR(stored);
	g_assert_false(is_warned(""));
	tg_services_stop(services);
	tear_down();
}

static void test_missed_events_are_counted(void)
{
	json_t *events;

	set_up();
	say(TG_RECENT_EVENTS + 25);
	services = tg_services_start(&backend);
	tg_services_stop(services);
	events = read_journal();
	g_assert_cmpuint(json_array_size(events), ==, TG_RECENT_EVENTS + 1);
	g_assert_cmpint(number_at(events, 0, "missed"), ==, 25);
	g_assert_cmpint(number_at(events, 1, "number"), ==, 26);
	json_decref(events);
	tear_down();
}

static void test_hung_disk(void)
{
	g_autofree char *lock = NULL;
	unsigned int calls;

	set_up();
	services = tg_services_start(&backend);
	disk_hangs = link_disabled = true;
	tg_recent_nudge(backend.recent);
	WAIT_FOR(disk_entered);
	g_assert_cmpuint(stored, ==, 0);

	/* The journal has a thread of its own. */
	say(1);
	WAIT_FOR(!access(options.journal, F_OK));
	tg_services_stop(services);
	g_assert_cmpuint(errors, ==, 1);

	/* The thread wakes, and goes as far as telling the plugin that it has stored the link. */
	calls = backend_calls;
	disk_hangs = false;
	WAIT_FOR(!access(options.state_file, F_OK));
	g_assert_cmpuint(backend_calls, ==, calls);
	/* A thread that is shut out keeps its claim. */
	g_assert_cmpint(g_unlink(lock = g_strconcat(options.state_file, ".lock", NULL)), ==, 0);
	tear_down();
}

struct written {
	uint64_t events, missed, traps, size;
};

/* Fails unless every line is whole. */
static struct written read_history(void)
{
	static struct tg_history_reader reader;
	const int fd = open(options.history_file, O_RDONLY);
	struct written written = { 0 };
	struct tg_entry entry;

	g_assert_cmpint(tg_history_begin(&reader, fd), ==, TG_HISTORY_GOOD);
	while (tg_history_next(&reader, &entry)) {
		written.events += entry.event.kind == TG_EVENT_ACTIVE;
		written.missed += entry.event.missed;
		written.traps += entry.sum.totals[0];
	}
	g_assert_true(!reader.damaged && reader.start == reader.end);
	written.size = reader.offset;
	close(fd);
	return written;
}

static void set_up_history(void)
{
	set_up();
	options.history = true;
	*options.journal = '\0';
}

/* As one run of OpenSM. */
static void run_with(unsigned int events, unsigned int traps)
{
	free(backend.recent);
	backend.recent = tg_recent_new();
	say(events);
	uncollected = traps;
	tg_services_stop(tg_services_start(&backend));
}

static void test_history_on_a_full_disk(void)
{
	struct written before;
	struct rlimit usual;

	set_up_history();
	run_with(20, 3);
	before = read_history();
	getrlimit(RLIMIT_FSIZE, &usual);
	setrlimit(RLIMIT_FSIZE, &(struct rlimit){ before.size + 10, usual.rlim_max });
	uncollected = 400;
	services = tg_services_start(&backend);
	WAIT_FOR(errors);
	say(1000);
	setrlimit(RLIMIT_FSIZE, &usual);
	tg_services_stop(services);
	g_assert_cmpuint(errors, ==, 1);
	g_assert_cmpuint(read_history().events, ==, 20 + 20 + 1000);
	g_assert_cmpuint(read_history().traps, ==, 403);
	tear_down();
}

static void test_history_after_a_crash(void)
{
	set_up_history();
	run_with(5, 123456);
	g_assert_cmpint(truncate(options.history_file, (off_t)read_history().size - 1), ==, 0);
	run_with(2, 7);
	g_assert_true(read_history().events == 7 && read_history().traps == 7);
	g_assert_cmpint(truncate(options.history_file, 9), ==, 0);
	run_with(1, 0);
	g_assert_true(read_history().events == 1 && !errors);
	tear_down();
}

static void test_history_stays_within_its_size(void)
{
	set_up_history();
	for (unsigned int run = 1; run <= 3; run++) {
		run_with(TG_RECENT_EVENTS, 1000);
		g_assert_cmpuint(read_history().size, <=, options.history_size);
		g_assert_cmpuint(read_history().size, >, options.history_size / 2);
		g_assert_cmpuint(read_history().traps, ==, run * 1000UL);
	}
	g_assert_cmpuint(errors, ==, 0);
	tear_down();
}

static void test_history_counts_what_it_missed(void)
{
	set_up_history();
	options.history_size = 1 << 30;
	run_with(TG_RECENT_EVENTS + 25, 0);
	g_assert_true(read_history().missed == 25 && read_history().events == TG_RECENT_EVENTS);
	tear_down();
}

static void test_history_overwrites_no_other_file(void)
{
	static const char *const texts[] = { "trapguard-history 2\nmore\n", "somebody's notes" };

	for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
		g_autofree char *aside = NULL, *text = NULL;

		set_up_history();
		aside = g_strconcat(options.history_file, i ? ".damaged" : ".newer", NULL);
		g_assert_true(g_file_set_contents(options.history_file, texts[i], -1, NULL));
		run_with(1, 0);
		g_assert_true(g_file_get_contents(aside, &text, NULL, NULL));
		g_assert_cmpstr(text, ==, texts[i]);
		g_assert_true(read_history().events == 1 && errors == 1);
		g_unlink(aside);
		tear_down();
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/outputs/full-disk", test_full_disk);
	g_test_add_func("/state/full-disk", test_state_file_on_a_full_disk);
	g_test_add_func("/state/slow-disk", test_state_file_on_a_slow_disk);
	g_test_add_func("/outputs/missed-events", test_missed_events_are_counted);
	g_test_add_func("/history/full-disk", test_history_on_a_full_disk);
	g_test_add_func("/history/crash", test_history_after_a_crash);
	g_test_add_func("/history/size", test_history_stays_within_its_size);
	g_test_add_func("/history/missed-events", test_history_counts_what_it_missed);
	g_test_add_func("/history/other-files", test_history_overwrites_no_other_file);
	g_test_add_func("/outputs/hung-disk", test_hung_disk);
	return g_test_run();
}
