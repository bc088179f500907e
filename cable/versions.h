/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Orders the changes that several SMs make to a cable, without their clocks. Each change gets a
 * version, and each ledger has a version vector: the last change that it knows of each run of an
 * SM. If a ledger knows a record's version and lacks the record, it has ended that record.
 */
#ifndef CABLE_VERSIONS_H
#define CABLE_VERSIONS_H

#include <stdbool.h>
#include <stdint.h>

#define TG_MOST_RUNS 32

struct tg_version {
	uint64_t run; /* drawn at random as OpenSM starts; 0 for no version */
	uint64_t number; /* above every one that the ledger knew then */
};

/* Zeroed at first. */
struct tg_version_vector {
	struct tg_version latest[TG_MOST_RUNS];
	uint32_t count;
	uint64_t floor; /* the highest number of the runs that had to make room */
};

struct tg_version tg_versions_next(struct tg_version_vector *versions, uint64_t run);
uint64_t tg_versions_highest(const struct tg_version_vector *versions);
void tg_versions_merge(struct tg_version_vector *versions, const struct tg_version_vector *other);

/* Whether that change is known for certain. */
bool tg_versions_have(const struct tg_version_vector *versions, struct tg_version version);

/* The same, but a change that is too old to tell counts as known. So does none. */
bool tg_versions_cover(const struct tg_version_vector *versions, struct tg_version version);

#endif
