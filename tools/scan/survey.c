// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/scan/survey.h"

#include <unistd.h>

#include "service/clock.h"
#include "tools/cli/input.h"
#include "tools/cli/name-map.h"
#include "tools/print/rows.h"

#define PROGRESS_GAP (200 * TG_MSEC)
#define PAGE 16

static struct {
	char *from;
	char **plans;
	gboolean no_registers;
} given;

static const GOptionEntry options[] = {
	TG_VALUE("from", 0, &given.from, "Judge this output of ibnetdiscover, and no fabric",
		 "DUMP"),
	TG_VALUES("plan", 0, &given.plans,
		  "What the cabling should be: an earlier dump, or an NDT file", "FILE"),
	TG_FLAG("no-vendor-registers", 0, &given.no_registers,
		"Read no bit error rates or modules from NVIDIA's devices"),
	{ 0 },
};

const struct tg_option_group tg_survey_options = { "The fabric:", options };

bool tg_survey_is_asked_for(void)
{
	return given.from || given.plans;
}

bool tg_survey_wants_registers(void)
{
	return !given.no_registers;
}

/* A step gets a line. On a terminal the line is kept up to date, and wiped when the step ends. */
struct progress {
	const struct tg_survey *survey;
	const char *step;
	tg_time shown_at;
};

static struct progress begin_step(const struct tg_survey *survey, const char *step)
{
	if (survey->shows_progress && !isatty(STDERR_FILENO))
		tg_note("%s", step);
	return (struct progress){ survey, step, 0 };
}

static void show(struct progress *progress, uint64_t count, const char *unit)
{
	if (!progress->survey->shows_progress ||
	    tg_since(tg_now(), progress->shown_at) < PROGRESS_GAP)
		return;
	progress->shown_at = tg_now();
	if (isatty(STDERR_FILENO))
		fprintf(stderr, "\r\033[K%s: %ju %s", progress->step, (uintmax_t)count, unit);
}

static void end_step(const struct progress *progress)
{
	if (progress->shown_at && isatty(STDERR_FILENO))
		fputs("\r\033[K", stderr);
}

static void wait_a_little(struct tg_session *session)
{
	tg_session_wait(session, PROGRESS_GAP);
	if (session->port.broken)
		exit(tg_failure_status);
}

static void settle(struct tg_session *session)
{
	tg_session_work(session);
	while (!tg_session_is_idle(session))
		wait_a_little(session);
}

static struct tg_subnet *discover(struct tg_survey *survey)
{
	struct progress progress = begin_step(survey, "discovering the fabric");
	struct tg_session *session = &survey->session;
	const char *failure = tg_session_begin_discovery(session);
	struct tg_subnet *subnet = NULL;

	while (!failure && !tg_session_has_discovered(session, &subnet, &failure)) {
		show(&progress, tg_since(tg_now(), session->job.begun) / TG_SEC, "s");
		wait_a_little(session);
	}
	end_step(&progress);
	if (failure)
		tg_die("cannot discover the fabric from %s port %d: %s", session->port.ca,
		       session->port.number, failure);
	return subnet;
}

/* The core does the same, and keeps no rows or racks. */
static void resolve(struct tg_survey *survey, const struct tg_subnet *subnet)
{
	struct tg_topology *topology = tg_subnet_topology(subnet, true, true);
	struct tg_directory directory = { 0 };
	TG_ARENA(arena);

	tg_directory_init(&directory, &arena);
	if (!topology || arena.failed)
		tg_die("out of memory");
	tg_directory_update(&directory, topology);
	survey->resolution = tg_plan_resolve(survey->plan, &directory, topology);
	tg_topology_free(topology);
	if (survey->resolution->problems.fatal)
		tg_die("%s", (char *)survey->resolution->problems.messages->pdata[0]);
}

/* There is no time to wait for a link, and one loss between the readings is too many. */
static void set_options(struct tg_options *terms, tg_time interval)
{
	tg_options_parse(terms, NULL, NULL, NULL);
	terms->down_after = terms->poll_interval = 0;
	terms->flap_count = 1;
	terms->flap_window = tg_later(interval, TG_SEC);
	terms->flap_quiet = 24 * TG_HOUR;
	terms->vendor_registers = !given.no_registers;
}

void tg_survey_begin(struct tg_survey *survey, tg_time interval)
{
	struct tg_session *session = &survey->session;
	g_autoptr(GError) error = NULL;
	struct tg_subnet *subnet;

	if (!tg_map_load(&error))
		tg_die("%s", error->message);
	survey->plan = tg_read_plan(given.plans);
	subnet = given.from ? tg_read_dump(TG_DUMP(given.from)) : NULL;
	if (!subnet)
		tg_session_open_port(session);
	set_options(&survey->options, interval);
	tg_session_start(session, (struct tg_host){ .parsed = &survey->options });
	session->backend->stored(session->backend->context, UINT64_MAX);
	if (subnet)
		tg_standalone_begin_discovery(&session->host);
	subnet = subnet ?: discover(survey);
	if (survey->plan) {
		resolve(survey, subnet);
		session->backend->plan(session->backend->context, survey->plan);
	}
	tg_standalone_end_discovery(&session->host, subnet);
	settle(session);
}

static void poll(struct tg_survey *survey, enum tg_poll_kind kind, const char *step)
{
	struct progress progress = begin_step(survey, step);
	struct tg_session *session = &survey->session;

	tg_core_begin_poll(session->host.core, kind);
	for (tg_session_work(session); !tg_session_is_idle(session); wait_a_little(session))
		show(&progress, tg_core_poll_left(session->host.core), "cables left");
	end_step(&progress);
}

void tg_survey_read_counters(struct tg_survey *survey, tg_time interval)
{
	const tg_time again_at = tg_after(tg_now(), interval);
	struct progress progress;

	poll(survey, interval ? TG_POLL_FIRST : TG_POLL_ONLY, "reading the counters");
	if (!interval)
		return;
	progress = begin_step(survey, "waiting for the second reading");
	for (tg_time left; (left = tg_since(again_at, tg_now()));) {
		show(&progress, (left + TG_SEC - 1) / TG_SEC, "s");
		tg_session_wait(&survey->session, left);
	}
	end_step(&progress);
	poll(survey, TG_POLL_SECOND, "reading the counters again");
}

void tg_survey_end(struct tg_survey *survey)
{
	tg_resolution_free(survey->resolution);
	tg_session_end(&survey->session);
}

GArray *tg_survey_rows(const struct tg_survey *survey,
		       size_t (*list)(void *context, uint32_t *cursor, struct tg_record *rows,
				      size_t room))
{
	g_autofree struct tg_record *page = g_new(struct tg_record, PAGE);
	GArray *rows = tg_rows_new();
	uint32_t cursor = 0;

	for (size_t count; (count = list(survey->session.backend->context, &cursor, page, PAGE));)
		g_array_append_vals(rows, page, count);
	return rows;
}
