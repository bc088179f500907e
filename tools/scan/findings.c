// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/scan/findings.h"

#include <inttypes.h>

#include "fabric/names.h"
#include "tools/mad/registers.h"
#include "tools/print/rows.h"
#include "tools/print/stats.h"

/* What cuts off the most comes first, and what may be meant so comes last. */
static unsigned int rank_of(const struct tg_record *row)
{
	static const enum tg_cause order[] = { TG_CAUSE_DOWN, TG_CAUSE_MISWIRED, TG_CAUSE_FLAPPING,
					       TG_CAUSE_ERRORS, TG_CAUSE_DEGRADED };
	unsigned int rank = 0;

	if (row->outage == TG_OUTAGE_SWITCH)
		return 0;
	while (rank < G_N_ELEMENTS(order) && !(tg_record_alarms(row) >> order[rank] & 1))
		rank++;
	return rank + 1;
}

static uint64_t errors_of(const struct tg_record *row)
{
	uint64_t errors = row->flaps;

	for (enum tg_error_kind kind = 0; kind < TG_ERROR_KINDS; kind++)
		errors += row->end.errors[kind] + row->peer.errors[kind];
	return errors;
}

/* Cables with one explanation stay together. */
static int worst_first(const void *first, const void *second)
{
	const struct tg_record *a = first, *b = second;

	if (rank_of(a) != rank_of(b))
		return rank_of(a) < rank_of(b) ? -1 : 1;
	if (errors_of(a) != errors_of(b))
		return errors_of(a) > errors_of(b) ? -1 : 1;
	return strverscmp(a->conditions[TG_CAUSE_DOWN].evidence, b->conditions[TG_CAUSE_DOWN].evidence) ?:
	       strverscmp(a->conditions[TG_CAUSE_MISWIRED].evidence, b->conditions[TG_CAUSE_MISWIRED].evidence) ?:
	       strverscmp(a->end.port.name, b->end.port.name) ?: a->end.port.id.number - b->end.port.id.number;
}

/* A port that is switched off may have had a bad cable. A plan knows whether it has one at all. */
static void collect_rows(struct tg_findings *findings)
{
	const struct tg_survey *survey = findings->survey;
	g_autoptr(GArray) all = tg_survey_rows(survey, survey->session.backend->ports);

	findings->rows = tg_rows_new();
	for (guint i = 0; i < all->len; i++) {
		const struct tg_record *row = tg_row_at(all, i);

		if ((row->causes || (row->admin.unexplained && !survey->plan)) &&
		    !tg_record_is_second(row))
			g_array_append_vals(findings->rows, row, 1);
	}
	g_array_sort(findings->rows, worst_first);
}

static void collect_figures(struct tg_findings *findings, struct tg_session *session, bool wanted)
{
	const guint count = wanted ? MIN(findings->rows->len, TG_MOST_FIGURES) : 0;

	findings->figures = g_array_new(FALSE, TRUE, sizeof(struct tg_figures));
	g_array_set_size(findings->figures, 2 * count);
	for (guint i = 0; i < 2 * count; i++) {
		const struct tg_record *row = tg_row_at(findings->rows, i / 2);
		const struct tg_port *port = &(i % 2 ? &row->peer : &row->end)->port;
		const struct tg_subnet_port *found = tg_subnet_find(session->host.subnet, port->id);

		if (found && found->node->vendor == TG_NVIDIA && row->link != TG_STATUS_INIT)
			tg_read_figures(&session->port, &session->keys, port,
					&g_array_index(findings->figures, struct tg_figures, i));
	}
}

static void add_unread(struct tg_findings *findings, struct tg_port port, const char *why)
{
	const struct tg_unread unread = { port, why };

	g_array_append_val(findings->unread, unread);
}

static void collect_unread(struct tg_findings *findings)
{
	const struct tg_survey *survey = findings->survey;
	g_autoptr(GArray) rows = tg_survey_rows(survey, survey->session.backend->unread);

	for (guint i = 0; i < rows->len; i++) {
		const struct tg_port *port = &tg_row_at(rows, i)->end.port;
		const struct tg_subnet_port *found =
			tg_subnet_find(tg_survey_subnet(survey), port->id);

		if (found && found->peer)
			add_unread(findings, *port,
				   port->lid ? "it does not give its counters or its speed" :
					       "it has no LID");
	}
}

static void visit_port(struct tg_findings *findings, const struct tg_subnet_port *port)
{
	const struct tg_resolution *plan = findings->survey->resolution;
	const struct tg_planned_cable *planned;

	if (tg_subnet_leads_to_silence(port))
		add_unread(findings, tg_subnet_describe(port),
			   "its link is up, and the node at the far end does not answer");
	else if (findings->readings && !port->state && port->node->type == TG_NODE_SWITCH)
		add_unread(findings, tg_subnet_describe(port), "it does not give its state");
	findings->adapters += port->peer && port->node->type != TG_NODE_SWITCH;
	if (!port->peer || !tg_subnet_is_first_end(port))
		return;
	findings->cables++;
	planned = plan ? tg_resolution_find(plan, tg_subnet_id(port)) ?:
			 tg_resolution_find(plan, tg_subnet_id(port->peer)) :
			 NULL;
	if (plan && !planned && !tg_subnet_is_internal(port))
		g_ptr_array_add(findings->unplanned, (void *)port);
	if (planned && planned->unchecked)
		g_ptr_array_add(findings->unchecked, (void *)port);
}

static void collect_racks(struct tg_findings *findings)
{
	const struct tg_resolution *plan = findings->survey->resolution;

	for (guint i = 0; plan && i < 2 * plan->cables->len; i++) {
		struct tg_planned_cable *cable = plan->cables->pdata[i / 2];

		if (cable->row->ends[i % 2].rack)
			g_hash_table_insert(findings->racks, &cable->ends[i % 2].guid,
					    (char *)cable->row->ends[i % 2].rack);
	}
}

void tg_findings_collect(struct tg_findings *findings, struct tg_survey *survey, tg_time interval)
{
	const struct tg_subnet *subnet = tg_survey_subnet(survey);
	const struct tg_backend *backend = survey->session.backend;
	const bool live = survey->session.has_port;

	*findings = (struct tg_findings){
		survey,
		interval,
		live ? 1 + !!interval : 0,
		.status = g_new(struct tg_status, 1),
		.unread = g_array_new(FALSE, FALSE, sizeof(struct tg_unread)),
		.odd = survey->plan ? g_array_new(FALSE, FALSE, sizeof(struct tg_odd_one)) :
				      tg_find_odd_ones(subnet),
		.unplanned = g_ptr_array_new(),
		.unchecked = g_ptr_array_new(),
		.racks = g_hash_table_new(g_int64_hash, g_int64_equal),
	};
	backend->status(backend->context, findings->status);
	collect_rows(findings);
	collect_figures(findings, &survey->session, live && survey->options.vendor_registers);
	TG_EACH_SUBNET_NODE (subnet, node) {
		findings->switches += node->type == TG_NODE_SWITCH;
		TG_EACH_SUBNET_PORT (node, port)
			visit_port(findings, port);
	}
	if (live)
		collect_unread(findings);
	collect_racks(findings);
}

void tg_findings_clear(struct tg_findings *findings)
{
	g_free(findings->status);
	g_array_unref(findings->rows);
	g_array_unref(findings->figures);
	g_array_unref(findings->unread);
	g_array_unref(findings->odd);
	g_ptr_array_unref(findings->unplanned);
	g_ptr_array_unref(findings->unchecked);
	g_hash_table_unref(findings->racks);
}

GPtrArray *tg_findings_plan_problems(const struct tg_findings *findings, unsigned int *count)
{
	const struct tg_survey *survey = findings->survey;
	GPtrArray *messages = g_ptr_array_new();

	*count = 0;
	for (int i = 0; survey->plan && i < 2; i++) {
		const struct tg_plan_problems *problems =
			i ? &survey->resolution->problems : &survey->plan->problems;

		*count += problems->count;
		for (guint each = 0; each < problems->messages->len; each++)
			g_ptr_array_add(messages, problems->messages->pdata[each]);
	}
	return messages;
}

bool tg_findings_are_none(const struct tg_findings *findings)
{
	unsigned int problems;

	g_ptr_array_unref(tg_findings_plan_problems(findings, &problems));
	return !findings->rows->len && !findings->unread->len && !findings->odd->len && !problems &&
	       !findings->status->summary.inventory.unlisted;
}

struct tg_text tg_finding_word(const struct tg_record *row)
{
	return row->causes ? tg_causes_text(row->causes, ", ") : tg_text("disabled");
}

const struct tg_figures *tg_finding_figures(const struct tg_findings *findings, guint row,
					    unsigned int side)
{
	static const struct tg_figures none;

	return 2 * row < findings->figures->len ?
		       &g_array_index(findings->figures, struct tg_figures, 2 * row + side) :
		       &none;
}

struct tg_hints tg_finding_hints(const struct tg_findings *findings, guint row)
{
	const struct tg_record *record = tg_row_at(findings->rows, row);
	const struct tg_text labels[] = { tg_short_port_text(&record->end.port),
					  tg_short_port_text(&record->peer.port) };
	const struct tg_symptoms symptoms = { .record = record,
					      .interval = findings->interval,
					      .has_plan = findings->survey->plan };
	struct tg_evidence ends[TG_ENDS];

	if (record->admin.unexplained)
		return (struct tg_hints){
			1,
			{ { "disabled", "the port is switched off",
			    "A subnet manager does that to a bad link, so read its log before you enable the port with ibportstate. If no cable belongs there, give --plan.",
			    tg_text("somebody has disabled the port") } }
		};
	for (unsigned int side = 0; side < TG_ENDS; side++)
		ends[side] =
			(struct tg_evidence){ .label = labels[side].str,
					      .figures = *tg_finding_figures(findings, row, side) };
	return tg_hints(ends, &symptoms);
}

const char *tg_findings_rack(const struct tg_findings *findings, const struct tg_port *port)
{
	return g_hash_table_lookup(findings->racks, &port->id.guid);
}

struct tg_text tg_odd_text(const struct tg_odd_one *odd)
{
	const bool is_switch = odd->port.type == TG_NODE_SWITCH;
	struct tg_text text, ports = { "" };
	char name[TG_NAME_SIZE];

	tg_short_name(name, odd->port.name);
	name[is_switch ? strlen(name) : strcspn(name, " ")] = '\0';
	text = tg_text("%s has %u %s%s, where %u similar %s have %u",
		       *name && !(is_switch && strstr(name, "Technologies")) ?
			       name :
			       tg_text("0x%016" PRIx64, odd->port.id.guid).str,
		       odd->count, is_switch ? "uplink" : "link", odd->count == 1 ? "" : "s",
		       odd->like, is_switch ? "switches" : "hosts", odd->usual);
	for (const uint8_t *port = odd->empty; *port; port++)
		tg_text_add(&ports, ", ", "%u", *port);
	if (*ports.str)
		tg_text_add(&text, "; ", "it has no link at %s %s",
			    odd->empty[1] ? "ports" : "port", ports.str);
	return text;
}

const char *tg_odd_advice(const struct tg_odd_one *odd)
{
	return odd->port.type == TG_NODE_SWITCH ?
		       "Look for a cable that is dead or missing there. If it is meant so, give --plan." :
		       "Run ibstat on the host, to find the adapter that has no link. If it is meant so, give --plan.";
}
