// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/control/request.h"
#include "tools/path/path.h"
#include "tools/print/hosts.h"
#include "tools/print/rows.h"

#define TROUBLE(...) TG_FIELD(struct tg_trouble, __VA_ARGS__)
#define PERIOD(...) TG_FIELD(struct tg_period, __VA_ARGS__)

static const char *const results[] = { "sound", "unknown", "possible", "bad" };
static const struct tg_field period_fields[] = { PERIOD("since", TIME, since),
						 PERIOD("until", TIME, until),
						 { 0 } };

static json_t *port_json(const struct tg_subnet_port *port)
{
	const struct tg_port described = tg_subnet_describe(port);

	return tg_fields_write(json_object(), tg_port_fields, &described);
}

static json_t *route_json(const struct tg_traced_route *route)
{
	json_t *hops = json_array();

	for (unsigned int i = 0; i < route->count; i++)
		json_array_append_new(hops,
				      json_pack("{s:o, s:o}", "out", port_json(route->exits[i]),
						"in", port_json(route->exits[i]->peer)));
	return json_pack("{s:o, s:o, s:i, s:s, s:o}", "from", port_json(route->exits[0]), "to",
			 port_json(route->to), "lid", route->lid, "end",
			 tg_route_end_name(route->end), "hops", hops);
}

static json_t *routes_json(const GArray *routes)
{
	json_t *array = routes ? json_array() : json_null();

	for (guint i = 0; routes && i < routes->len; i++)
		json_array_append_new(
			array, route_json(&g_array_index(routes, struct tg_traced_route, i)));
	return array;
}

static bool take_row(void *array, const json_t *item, char why[TG_WHY_SIZE])
{
	struct tg_record row;

	return tg_take_record(&row, item, why) &&
	       !json_array_append_new(array, tg_record_json(&row));
}

/* A cable that has a row in `ports` is seen from the same end here. */
static bool ask_rows(const struct tg_job *job, const GArray *cables, guint first, json_t *array,
		     GError **error)
{
	json_t *request = tg_request_new("port", NULL), *ports = json_array();
	json_auto_t *last = NULL;

	for (guint i = first; i < MIN(cables->len, first + TG_MOST_LISTED_PORTS); i++) {
		const struct tg_subnet_port *port =
			g_array_index(cables, struct tg_path_cable, i).port;
		const struct tg_record *row = tg_path_row(job, port);

		json_array_append_new(
			ports, json_string(tg_guid_text(row ? &row->end.port :
							      &(struct tg_port){
								      .id = tg_subnet_id(port) })
						   .str));
	}
	json_object_set_new(request, "ports", ports);
	last = tg_call(request, take_row, array, error);
	return last;
}

static bool add_cables(json_t *json, const char *key, const struct tg_job *job,
		       const GArray *cables, GError **error)
{
	json_t *array = json_array();

	json_object_set_new(json, key, array);
	for (guint first = 0; first < cables->len; first += TG_MOST_LISTED_PORTS)
		if (!ask_rows(job, cables, first, array, error))
			return false;
	for (guint i = 0; i < cables->len; i++) {
		const struct tg_path_cable *cable = &g_array_index(cables, struct tg_path_cable, i);

		json_object_set_new(json_array_get(array, i), "routes",
				    json_integer(cable->routes));
		json_object_set_new(json_array_get(array, i), "health",
				    json_string(results[cable->health]));
	}
	return true;
}

static bool add_present(json_t *json, const struct tg_job *job, GError **error)
{
	const struct tg_trace *trace = &job->trace;

	json_object_set_new(json, "routes", tg_json_count(tg_trace_count(trace, TG_ROUTE_ARRIVES)));
	json_object_set_new(json, "broken_routes",
			    tg_json_count(tg_trace_count(trace, TG_ROUTE_NO_ENTRY)));
	json_object_set_new(json, "unread_routes", tg_json_count(trace->routes[TG_ROUTE_UNREAD]));
	json_object_set_new(json, "paths", routes_json(trace->each));
	return add_cables(json, "cables", job, job->used, error) &&
	       add_cables(json, "could_cross", job, job->bad_alternatives, error);
}

/* A cable that has no row now, or whose ports have other cables, gets one with only its ends. */
static json_t *row_json(const struct tg_job *job, const struct tg_trouble *trouble)
{
	const struct tg_record *row = g_hash_table_lookup(job->row_at, &trouble->ends[0].id);
	const struct tg_port_id far = trouble->ends[1].id;

	if (row && (tg_same_port(row->end.port.id, far) || tg_same_port(row->peer.port.id, far)))
		return tg_record_json(row);
	return tg_record_json(
		&(struct tg_record){ .end.port = trouble->ends[0], .peer.port = trouble->ends[1] });
}

static void add_troubles(json_t *json, const struct tg_job *job, const GPtrArray *troubles,
			 const char *crossed)
{
	static const struct tg_field fields[] = {
		TROUBLE("kinds", SET, kinds, 0, tg_trouble_name),
		TROUBLE("from", TIME, from),
		TROUBLE("until", TIME, until),
		TROUBLE("traps", COUNT, traps),
		TROUBLE("losses", COUNT, losses),
		TROUBLE("errors", COUNT, errors),
		{ 0 },
	};

	for (guint i = 0; i < troubles->len; i++) {
		const struct tg_trouble *trouble = troubles->pdata[i];
		const bool is_switch = tg_trouble_is_switch(trouble);
		json_t *item =
			is_switch ? tg_fields_write(json_object(), tg_port_fields, trouble->ends) :
				    row_json(job, trouble);

		json_object_set_new(item, "crossed", json_string(crossed));
		json_object_set_new(item, "trouble",
				    tg_fields_write(json_pack("{s:o}", "evidence",
							      tg_json_text(trouble->evidence)),
						    fields, trouble));
		json_array_append_new(json_object_get(json, is_switch ? "switches" : "cables"),
				      item);
	}
}

static void add_past(json_t *json, const struct tg_job *job)
{
	json_t *gaps = json_array();

	for (guint i = 0; i < job->gaps->len; i++)
		json_array_append_new(
			gaps, tg_fields_write(json_object(), period_fields,
					      &g_array_index(job->gaps, struct tg_period, i)));
	tg_fields_write(json, period_fields, &job->troubles.period);
	json_object_set_new(json, "gaps", gaps);
	json_object_set_new(json, "switches", json_array());
	json_object_set_new(json, "cables", json_array());
	add_troubles(json, job, job->crossed, "did");
	add_troubles(json, job, job->maybe_crossed, "could");
}

bool tg_path_print_json(const struct tg_job *job, GError **error)
{
	g_autoptr(GPtrArray) hosts = tg_hosts_names(&job->hosts),
			     unknown = tg_selection_unmatched(job->selection);
	json_auto_t *json =
		json_pack("{s:s, s:o, s:o, s:o, s:o}", "result", results[job->result], "verdict",
			  tg_json_text(job->verdict.str), "doubts", tg_texts_json(job->doubts),
			  "hosts", tg_texts_json(hosts), "unknown_hosts", tg_texts_json(unknown));

	if (job->troubles.list)
		add_past(json, job);
	else if (!add_present(json, job, error))
		return false;
	tg_print_json(json_incref(json));
	return true;
}
