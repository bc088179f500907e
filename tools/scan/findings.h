/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What a scan has found, and the forms in which it is printed. */
#ifndef TOOLS_SCAN_FINDINGS_H
#define TOOLS_SCAN_FINDINGS_H

#include "tools/explain/hints.h"
#include "tools/scan/odd.h"
#include "tools/scan/survey.h"

#define TG_MOST_FIGURES 256 /* cables whose modules are read, the worst first */

struct tg_unread {
	struct tg_port port;
	const char *why;
};

struct tg_findings {
	const struct tg_survey *survey;
	tg_time interval;
	unsigned int readings; /* of the counters: 0 for a dump */
	unsigned int switches, adapters, cables;
	struct tg_status *status;
	GArray *rows; /* struct tg_record: one for each bad cable, the worst first */
	GArray *figures; /* struct tg_figures: two for each of the first rows */
	GArray *unread;
	GArray *odd;
	GPtrArray *unplanned, *unchecked; /* links, each by one struct tg_subnet_port */
	GHashTable *racks; /* by port GUID */
};

void tg_findings_collect(struct tg_findings *findings, struct tg_survey *survey, tg_time interval);
void tg_findings_clear(struct tg_findings *findings);

/* Whether every cable was read and is well. Notes do not count. */
bool tg_findings_are_none(const struct tg_findings *findings);

/* The rows of the plan that were not understood. g_ptr_array_unref() the messages. */
GPtrArray *tg_findings_plan_problems(const struct tg_findings *findings, unsigned int *count);

/* Of a row: its causes, its hints, and what its ends have said. */
struct tg_text tg_finding_word(const struct tg_record *row);
struct tg_hints tg_finding_hints(const struct tg_findings *findings, guint row);
const struct tg_figures *tg_finding_figures(const struct tg_findings *findings, guint row,
					    unsigned int side);

/* NULL if no plan has it. */
const char *tg_findings_rack(const struct tg_findings *findings, const struct tg_port *port);

/* What is odd, and what to do about it. */
struct tg_text tg_odd_text(const struct tg_odd_one *odd);
const char *tg_odd_advice(const struct tg_odd_one *odd);

#define TG_UNREAD_ADVICE "Try smpquery and perfquery on it. If the fabric has M_Keys, give --keys."

/* What was read, what is only worth a note, and the sum. g_ptr_array_unref() the notes. */
struct tg_text tg_findings_heading(const struct tg_findings *findings);
GPtrArray *tg_findings_notes(const struct tg_findings *findings);
struct tg_text tg_findings_verdict(const struct tg_findings *findings);

void tg_findings_print_text(const struct tg_findings *findings);
void tg_findings_print_json(const struct tg_findings *findings);
void tg_findings_print_csv(const struct tg_findings *findings);
void tg_findings_print_html(const struct tg_findings *findings);

#endif
