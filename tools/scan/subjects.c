// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/scan/subjects.h"

#include "service/control/lines.h"
#include "tools/client/ask.h"
#include "tools/client/connect.h"
#include "tools/print/cables.h"
#include "tools/scan/survey.h"

/* A scan lists every cable that is down, since it cannot tell for how long a host has been off. */
static bool is_bad(const struct tg_subjects *subjects, const struct tg_cable_line *line)
{
	return tg_problem_is_fault(line->problem) ||
	       (line->problem == TG_PROBLEM_HOST_OFF && !subjects->watcher);
}

static guint size_of(const struct tg_cable_line *line)
{
	return line->hub ? line->folded->len : 1;
}

static bool is_same_swap(const struct tg_record *first, const struct tg_record *second)
{
	const char *evidence = first->conditions[TG_CAUSE_MISWIRED].evidence;

	return g_str_has_prefix(evidence, TG_SWAP_TEXT) &&
	       g_str_equal(evidence, second->conditions[TG_CAUSE_MISWIRED].evidence) &&
	       (tg_same_port(first->expected.id, second->end.port.id) ||
		tg_same_port(first->expected.id, second->peer.port.id));
}

/* Two tickets for one swap would have the plugs exchanged twice. */
static bool is_covered(const GArray *rows, const struct tg_record *row)
{
	for (guint i = 0; row->causes == 1 << TG_CAUSE_MISWIRED && i < rows->len; i++)
		if (is_same_swap(tg_row_at(rows, i), row))
			return true;
	return false;
}

/* One cable speaks for a switch that is gone, as none of its cables is to blame. */
static void add_line(struct tg_subjects *subjects, const struct tg_cable_line *line)
{
	if (line->hub && line->problem == TG_PROBLEM_SWITCH_GONE) {
		tg_note("one cable stands for the %u of %s, as a switch is gone", size_of(line),
			tg_node_text(line->hub).str);
		g_array_append_vals(subjects->rows, line->row, 1);
		return;
	}
	for (guint i = 0; i < size_of(line); i++)
		g_array_append_vals(subjects->rows, line->hub ? line->folded->pdata[i] : line->row,
				    1);
}

static void add_bad(struct tg_subjects *subjects, const GArray *rows)
{
	struct tg_cable_list list = tg_cable_list_new(rows, TG_FOLD);
	guint at_hosts_off = 0;

	for (guint i = 0; i < list.lines->len; i++) {
		const struct tg_cable_line *line = tg_cable_line_at(&list, i);

		if (is_covered(subjects->rows, line->row))
			tg_note("one cable stands for the two of a swap");
		else if (is_bad(subjects, line))
			add_line(subjects, line);
		else if (line->problem == TG_PROBLEM_HOST_OFF)
			at_hosts_off += size_of(line);
	}
	if (at_hosts_off)
		tg_note("cables at hosts that are probably off are left out (%u); see trapguard ports",
			at_hosts_off);
	tg_cable_list_clear(&list);
}

static void ask_watcher(struct tg_subjects *subjects, char *const *ports)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(GArray) all = *ports ? NULL : tg_ask_worst(SIZE_MAX, true, &error);
	struct tg_record row;

	for (; *ports && tg_ask_record(tg_request_new("port", *ports), &row, &error); ports++)
		g_array_append_val(subjects->rows, row);
	if (error || !tg_ask_status(&subjects->status, &error))
		tg_die("%s", error->message);
	subjects->watcher = subjects->status.watch ? TG_WATCHED_BY_WATCH : TG_WATCHED_BY_PLUGIN;
	subjects->live = true;
	if (all)
		add_bad(subjects, all);
}

static void add_named(struct tg_subjects *subjects, const struct tg_backend *backend,
		      const char *port)
{
	const struct tg_port_spec spec = tg_port_option(port);
	g_autoptr(GError) error = NULL;
	struct tg_record row;
	json_auto_t *refusal = tg_resolve(backend, &spec, &row);

	if (!tg_is_accepted(refusal, &error))
		tg_die("%s", error->message);
	g_array_append_val(subjects->rows, row);
}

static void add_scanned(struct tg_subjects *subjects, struct tg_survey *survey, tg_time interval)
{
	g_autoptr(GArray) all = NULL;

	if (survey->session.has_port)
		tg_survey_read_counters(survey, interval);
	all = tg_survey_rows(survey, survey->session.backend->ports);
	tg_records_keep_worst(all, SIZE_MAX);
	add_bad(subjects, all);
}

static void look_for_ourselves(struct tg_subjects *subjects, char *const *ports, tg_time interval)
{
	static struct tg_survey survey;
	const struct tg_backend *backend;

	if (!tg_survey_is_asked_for())
		tg_note("neither the plugin nor trapguard watch runs here, so the fabric is read afresh");
	tg_survey_begin(&survey, *ports ? 0 : interval);
	backend = survey.session.backend;
	if (!*ports)
		add_scanned(subjects, &survey, interval);
	for (; *ports; ports++)
		add_named(subjects, backend, *ports);
	backend->status(backend->context, &subjects->status);
	subjects->live = survey.session.has_port;
	tg_survey_end(&survey);
}

void tg_subjects_find(struct tg_subjects *subjects, char *const *ports, tg_time interval)
{
	subjects->rows = tg_rows_new();
	subjects->watcher = TG_NO_WATCHER;
	if (tg_survey_is_asked_for() || !tg_client_has_server())
		look_for_ourselves(subjects, ports, interval);
	else
		ask_watcher(subjects, ports);
}
