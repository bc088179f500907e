/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What `trapguard path` finds, of the present or of some period, and how it is printed. */
#ifndef TOOLS_PATH_PATH_H
#define TOOLS_PATH_PATH_H

#include "tools/path/trace.h"
#include "tools/path/troubles.h"

/* From best to worst. */
enum tg_result {
	TG_RESULT_SOUND,
	TG_RESULT_UNKNOWN,
	TG_RESULT_POSSIBLE, /* only of a verdict: the trouble is where routes merely could go */
	TG_RESULT_BAD,
};

struct tg_path_cable {
	const struct tg_subnet_port *port; /* the end that comes first in print */
	uint32_t routes;
	enum tg_result health;
};

/* The hosts that are asked about, and all that is found for them. */
struct tg_job {
	struct tg_status status;
	struct tg_subnet *subnet;
	struct tg_selection *selection;
	struct tg_hosts hosts;
	struct tg_trace trace;
	GArray *rows; /* of struct tg_record: those of `ports`, and of every link that is not Active
		       */
	GHashTable *row_at; /* from the id of either end */
	GArray *unread_rows;
	GHashTable *unread_at;

	/* Of the present: both have struct tg_path_cable, worst first. */
	GArray *used;
	GArray *bad_alternatives; /* beside an SM whose routing may be adaptive */

	/* Of the past, if `troubles` has a list: both have struct tg_trouble, earliest first. */
	struct tg_troubles troubles;
	GPtrArray *crossed, *maybe_crossed;
	GArray *gaps; /* of struct tg_period */

	GPtrArray *doubts; /* whole sentences */
	enum tg_result result;
	struct tg_text verdict;
};

/* Asks for all that both kinds of answer need. Clear it also if this fails. */
bool tg_path_begin(struct tg_job *job, char *const *operands, GError **error);
void tg_path_clear(struct tg_job *job);

bool tg_path_judge_present(struct tg_job *job, GError **error);
bool tg_path_judge_past(struct tg_job *job, struct tg_period period, GError **error);

/* For those two. The second fails if no name is known, and else has a doubt about the others. */
void tg_path_doubt(struct tg_job *job, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool tg_path_check_names(struct tg_job *job, GError **error);

/* A host's own cable counts even without a route, since that may be just what is wrong. */
bool tg_path_uses(const struct tg_job *job, const struct tg_subnet_port *port);

/* The row of the port's cable, or NULL if it has none. */
const struct tg_record *tg_path_row(const struct tg_job *job, const struct tg_subnet_port *port);
enum tg_result tg_path_health(const struct tg_job *job, const struct tg_subnet_port *port);

/* In a few words, such as "sound" or "flapping (5 losses)". */
struct tg_text tg_path_health_text(const struct tg_job *job, const struct tg_subnet_port *port);
struct tg_text tg_path_port_text(const struct tg_subnet_port *port);
struct tg_text tg_path_cable_text(const struct tg_subnet_port *port);
struct tg_text tg_route_end_text(const struct tg_traced_route *route);
struct tg_text tg_trouble_place_text(const struct tg_trouble *trouble);
struct tg_text tg_trouble_kinds_text(const struct tg_trouble *trouble);

/* "1 cable" or "2 cables" */
struct tg_text tg_count_text(uint64_t count, const char *thing);

void tg_path_print_text(const struct tg_job *job, bool all);
bool tg_path_print_json(const struct tg_job *job, GError **error);

#endif
