/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A record in which every field is set, and differs from every other that it could be taken for. */
#ifndef TESTS_UNIT_SAMPLE_RECORD_H
#define TESTS_UNIT_SAMPLE_RECORD_H

#include "cable/record.h"

#define SAMPLE_TIME(n) (1800000000 * TG_SEC + (n)*TG_MSEC)

static const struct tg_record sample = {
	.end = { .port = { { UINT64_MAX, 255 }, 2, 0xbfff, 3, TG_NODE_SWITCH, "leaf \u00e9", true },
		 .state = TG_HELD,
		 .tracked = true,
		 .chronic = true,
		 .first = SAMPLE_TIME(1),
		 .last = SAMPLE_TIME(123),
		 .since = SAMPLE_TIME(999),
		 .rate = 0.1,
		 .run = UINT32_MAX,
		 .traps = { 10, 11, 12 },
		 .reported = { 13, 14, 15 },
		 .sent = { 16, 17, 18 } },
	.peer = { .port = { { 5, 8 }, 6, 7, 4, TG_NODE_HOST, "host", true },
		  .state = TG_DISABLED,
		  .routed_around = true,
		  .switched_off = true,
		  .first = SAMPLE_TIME(2),
		  .last = SAMPLE_TIME(3),
		  .since = SAMPLE_TIME(4),
		  .rate = 2.5,
		  .run = 128,
		  .traps = { 19, 20, 21 },
		  .reported = { 22, 23, 24 },
		  .sent = { 25, 26, 16384 } },
	.wanted = TG_OFF,
	.seen = TG_UNKNOWN,
	.admin = { .side = 1,
		   .ordered = true,
		   .recabled = true,
		   .forced = true,
		   .drained = true,
		   .relapses = 27,
		   .since = SAMPLE_TIME(5),
		   .probation_until = SAMPLE_TIME(6),
		   .muted_until = SAMPLE_TIME(7),
		   .reason = "ordered",
		   .disable_note = { SAMPLE_TIME(8), 28, "ticket" },
		   .mute_note = { SAMPLE_TIME(9), 29, "known" },
		   .drain_note = { SAMPLE_TIME(11), 30, "firmware" } },
	.left = { SAMPLE_TIME(12), 31, 32, "no way" },
	.reason = "the SM's own link",
	.release_at = SAMPLE_TIME(10),
	.pending = TG_PENDING_RELEASE,
	.failure = "no answer",
	.causes = 1 << TG_CAUSE_FLAPPING | 1 << TG_CAUSE_DEGRADED,
	.suspect = TG_SUSPECT_SETTING,
	.flaps = 33,
	.conditions = { [TG_CAUSE_FLAPPING] = { SAMPLE_TIME(13), SAMPLE_TIME(14), SAMPLE_TIME(15),
						34, false, "3 losses" },
			[TG_CAUSE_DEGRADED] = { SAMPLE_TIME(16), SAMPLE_TIME(17), 0, 35, false,
						"1x SDR" } },
};

#endif
