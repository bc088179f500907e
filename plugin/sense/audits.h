/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Finds a link's width and speed, to judge its training and the errors that it has counted. They
 * come from OpenSM's picture, or from the port itself if that lacks the extended speeds.
 */
#ifndef PLUGIN_SENSE_AUDITS_H
#define PLUGIN_SENSE_AUDITS_H

#include "plugin/core.h"
#include "plugin/osm/wire.h"

#include "cable/detect/errors.h"

struct tg_audit {
	uint64_t node_guid;
	uint8_t number;
	struct tg_growth growth; /* zero for a look at the training */
};

/* NULL without memory. */
struct tg_audits *tg_audits_new(struct tg_core *core, struct tg_wire *wire);
void tg_audits_free(struct tg_audits *audits);

/* For any thread, which is not blocked. False if too many are waiting. */
bool tg_audits_add(struct tg_audits *audits, const struct tg_audit *audit);

/* Likewise: has the training of every link looked at. */
void tg_audits_add_all(struct tg_audits *audits);

/* For the worker. Returns when it should run again. */
tg_time tg_audits_run(struct tg_audits *audits);

#endif
