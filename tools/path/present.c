// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Judges the cables that the routes use now. */
#include <inttypes.h>

#include "tools/path/alternatives.h"
#include "tools/path/path.h"

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static bool is_trunk(const struct tg_subnet_port *port)
{
	return port->node->type == TG_NODE_SWITCH && port->peer->node->type == TG_NODE_SWITCH;
}

/* A host's end comes first, and else a leaf's. */
static bool is_first_end(const struct tg_job *job, const struct tg_subnet_port *port)
{
	const struct tg_subnet_node *ends[] = { port->node, port->peer->node };
	int ranks[2];

	for (int side = 0; side < 2; side++)
		ranks[side] = ends[side]->type != TG_NODE_SWITCH ?
				      2 :
				      !!job->trace.leaves.place[ends[side]->index];
	return ranks[0] != ranks[1] ? ranks[0] > ranks[1] : tg_subnet_is_first_end(port);
}

static int worst_first(const void *first, const void *second)
{
	const struct tg_path_cable *a = first, *b = second;

	return ORDER(b->health, a->health)					      ?:
		       ORDER(is_trunk(a->port), is_trunk(b->port))		      ?:
		       (a->health == TG_RESULT_BAD ? ORDER(b->routes, a->routes) : 0) ?:
		       strverscmp(a->port->node->name, b->port->node->name)	      ?:
		       a->port->number - b->port->number;
}

static void sort_cables(struct tg_job *job, GHashTable *out)
{
	TG_EACH_SUBNET_NODE (job->subnet, node)
		TG_EACH_SUBNET_PORT (node, port) {
			struct tg_path_cable cable = { .port = port };

			if (!port->peer || !is_first_end(job, port))
				continue;
			cable.routes = tg_trace_routes_at(&job->trace, port);
			cable.health = tg_path_health(job, port);
			if (tg_path_uses(job, port))
				g_array_append_val(job->used, cable);
			else if (job->status.watch && cable.health == TG_RESULT_BAD &&
				 is_trunk(port))
				g_array_append_val(job->bad_alternatives, cable);
			if (port->state != TG_PORT_ACTIVE)
				g_hash_table_add(out, port);
		}
	g_array_sort(job->used, worst_first);
	g_array_sort(job->bad_alternatives, worst_first);
}

static void keep_alternatives(struct tg_job *job, GHashTable *out)
{
	struct tg_path_cable *cables = (struct tg_path_cable *)(void *)job->bad_alternatives->data;
	struct tg_alternatives alternatives;
	guint kept = 0;

	if (!job->bad_alternatives->len)
		return;
	tg_alternatives_make(&alternatives, job->subnet, &job->trace, out);
	for (guint i = 0; i < job->bad_alternatives->len; i++)
		if (tg_alternatives_cross(&alternatives, cables[i].port->node,
					  cables[i].port->peer->node))
			cables[kept++] = cables[i];
	g_array_set_size(job->bad_alternatives, kept);
	tg_alternatives_clear(&alternatives);
}

static guint count_of(const GArray *cables, enum tg_result health)
{
	guint count = 0;

	for (guint i = 0; i < cables->len; i++)
		count += g_array_index(cables, struct tg_path_cable, i).health == health;
	return count;
}

static struct tg_text first_text(const struct tg_job *job, const GArray *cables, guint count)
{
	const struct tg_subnet_port *port = g_array_index(cables, struct tg_path_cable, 0).port;

	return tg_text("%s %s: %s", count > 1 ? "such as" : "namely", tg_path_cable_text(port).str,
		       tg_path_health_text(job, port).str);
}

static void give_verdict(struct tg_job *job)
{
	const struct tg_traced_route *broken = &job->trace.broken;
	const guint bad = count_of(job->used, TG_RESULT_BAD), others = job->bad_alternatives->len;
	const struct tg_text cables = tg_count_text(job->used->len, "cable");

	job->result = broken->to || bad ? TG_RESULT_BAD :
		      others		? TG_RESULT_POSSIBLE :
		      job->doubts->len	? TG_RESULT_UNKNOWN :
					  TG_RESULT_SOUND;
	if (broken->to)
		job->verdict = tg_text(
			"The fabric is at fault: %" PRIu64
			" of %s cannot arrive, and that from %s to %s %s.",
			tg_trace_count(&job->trace, TG_ROUTE_NO_ENTRY),
			tg_count_text(tg_trace_count(&job->trace, TG_ROUTE_ARRIVES), "route").str,
			tg_path_port_text(broken->exits[0]).str, tg_path_port_text(broken->to).str,
			tg_route_end_text(broken).str);
	else if (bad)
		job->verdict =
			tg_text("It may be the fabric: %u of their %s %s bad, %s.", bad, cables.str,
				bad > 1 ? "are" : "is", first_text(job, job->used, bad).str);
	else if (others)
		job->verdict = tg_text(
			"It may be the fabric: none of their %s is known to be bad, but adaptive routes could cross %s, %s.",
			cables.str, tg_count_text(others, "bad cable").str,
			first_text(job, job->bad_alternatives, others).str);
	else if (job->doubts->len)
		job->verdict = tg_text(
			"None of their %s is known to be bad, but not everything could be checked.",
			cables.str);
	else
		job->verdict = job->used->len > 1 ? tg_text("All of their %s are Active and sound.",
							    cables.str) :
						    tg_text("Its one cable is Active and sound.");
}

bool tg_path_judge_present(struct tg_job *job, GError **error)
{
	g_autoptr(GHashTable) out = g_hash_table_new(NULL, NULL);
	guint unread;

	if (!tg_path_check_names(job, error))
		return false;
	job->used = g_array_new(FALSE, FALSE, sizeof(struct tg_path_cable));
	job->bad_alternatives = g_array_new(FALSE, FALSE, sizeof(struct tg_path_cable));
	sort_cables(job, out);
	keep_alternatives(job, out);
	unread = count_of(job->used, TG_RESULT_UNKNOWN);
	if (unread)
		tg_path_doubt(job, "The counters or the speed of %s could not be read.",
			      tg_count_text(unread, "cable").str);
	if (job->trace.routes[TG_ROUTE_UNREAD])
		tg_path_doubt(
			job,
			"Some forwarding tables could not be read, so the rest of %s is not known.",
			tg_count_text(job->trace.routes[TG_ROUTE_UNREAD], "route").str);
	give_verdict(job);
	return true;
}
