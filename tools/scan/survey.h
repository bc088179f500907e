/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * One look at a fabric or at a dump, which changes nothing. After a failure none of these returns.
 */
#ifndef TOOLS_SCAN_SURVEY_H
#define TOOLS_SCAN_SURVEY_H

#include "plan/resolve.h"
#include "tools/scan/session.h"

/* --from, --plan and --no-vendor-registers. */
extern const struct tg_option_group tg_survey_options;

/* Zeroed at first. */
struct tg_survey {
	struct tg_session session;
	bool shows_progress;
	struct tg_plan *plan; /* this and the next are NULL without one; the core owns this */
	struct tg_resolution *resolution;
	struct tg_options options;
};

/* Whether the command line names a dump or a plan. */
bool tg_survey_is_asked_for(void);
bool tg_survey_wants_registers(void);

/* Discovers the fabric or reads the dump, and judges its cabling. `interval` is that of the
 * readings to come. */
void tg_survey_begin(struct tg_survey *survey, tg_time interval);

/* Reads every port's counters twice, or once if the interval is 0. */
void tg_survey_read_counters(struct tg_survey *survey, tg_time interval);

void tg_survey_end(struct tg_survey *survey);

static inline const struct tg_subnet *tg_survey_subnet(const struct tg_survey *survey)
{
	return survey->session.host.subnet;
}

/* All the rows of one of the backend's lists, as an array of struct tg_record. */
GArray *tg_survey_rows(const struct tg_survey *survey,
		       size_t (*list)(void *context, uint32_t *cursor, struct tg_record *rows,
				      size_t room));

#endif
