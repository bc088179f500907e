// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/print/stats.h"

#include <inttypes.h>

#define STATS(...) TG_FIELD(struct tg_stats, __VA_ARGS__)

static const uint64_t *traps_of(const struct tg_stats *stats, unsigned int side)
{
	return &stats->sum.totals[side ? TG_TOTAL_PEER_TRAPS : TG_TOTAL_TRAPS];
}

unsigned int tg_stats_first_end(const struct tg_stats *stats)
{
	return stats->ends[1].id.guid &&
	       tg_signals_total(traps_of(stats, 1)) > tg_signals_total(traps_of(stats, 0));
}

struct tg_text tg_stats_cable(const struct tg_stats *stats)
{
	const unsigned int first = tg_stats_first_end(stats);

	return tg_cable_text(&stats->ends[first], &stats->ends[!first]);
}

struct tg_text tg_causes_text(unsigned int causes, const char *separator)
{
	struct tg_text text = { "" };

	for (enum tg_cause cause = 0; cause < TG_CAUSES; cause++)
		if (causes >> cause & 1)
			tg_text_add(&text, separator, "%s", tg_cause_name(cause));
	return text;
}

static struct tg_text times_text(uint64_t count)
{
	return count == 1 ? tg_text("once") : tg_text("%" PRIu64 " times", count);
}

struct tg_text tg_stats_notes(const struct tg_stats *stats)
{
	const struct tg_sum *sum = &stats->sum;
	struct tg_text notes = { "" };

	if (stats->oper != TG_OPER_IN_USE)
		tg_text_add(&notes, "; ", "still %s", tg_oper_state_name(stats->oper));
	if (sum->causes)
		tg_text_add(&notes, "; ", "bad for %s", tg_causes_text(sum->causes, ", ").str);
	if (sum->repairs)
		tg_text_add(&notes, "; ", "put back %s", times_text(sum->repairs).str);
	if (sum->relapses)
		tg_text_add(&notes, "; ", "relapsed %s", times_text(sum->relapses).str);
	return notes;
}

struct tg_text tg_stats_text(const struct tg_stats *stats)
{
	const struct tg_sum *sum = &stats->sum;
	struct tg_text text;
	uint64_t traps[TG_SIGNALS];

	tg_sum_traps(sum, traps);
	text = tg_text("Since %s: traps %s", tg_date_text(sum->from).str,
		       tg_counts_text(traps, ": ", ", ").str);
	if (tg_sum_flaps(sum))
		tg_text_add(&text, "; ", "losses of link: %" PRIu64, tg_sum_flaps(sum));
	if (tg_sum_errors(sum))
		tg_text_add(&text, "; ", "errors: %" PRIu64, tg_sum_errors(sum));
	if (sum->out)
		tg_text_add(&text, "; ", "out of service for %s", tg_span_text(sum->out).str);
	if (*tg_stats_notes(stats).str)
		tg_text_add(&text, "; ", "%s", tg_stats_notes(stats).str);
	tg_text_add(&text, "", ".");
	return text;
}

static json_t *add_traps(json_t *json, const uint64_t traps[TG_SIGNALS])
{
	static const struct tg_field fields[2] = { { "traps", TG_FIELD_COUNTS,
						     .name_of = tg_signal_key } };

	return tg_fields_write(json, fields, traps);
}

static json_t *end_json(const struct tg_stats *stats, unsigned int side)
{
	if (!stats->ends[side].id.guid)
		return json_null();
	return add_traps(tg_fields_write(json_object(), tg_port_fields, &stats->ends[side]),
			 traps_of(stats, side));
}

json_t *tg_stats_json(const struct tg_stats *stats)
{
	static const struct tg_field fields[] = {
		STATS("errors", COUNTS, sum.totals[TG_TOTAL_ERRORS], 0, tg_error_kind_name),
		STATS("causes", SET, sum.causes, 0, tg_cause_name),
		STATS("state", CHOICE, oper, 0, tg_oper_state_name),
		STATS("disables", COUNT, sum.disables),
		STATS("repairs", COUNT, sum.repairs),
		STATS("relapses", COUNT, sum.relapses),
		STATS("first", TIME, sum.from),
		{ 0 },
	};
	const unsigned int first = tg_stats_first_end(stats);
	const struct tg_sum *sum = &stats->sum;
	json_t *json = tg_fields_write(json_object(), tg_port_fields, &stats->ends[first]);
	uint64_t traps[TG_SIGNALS];

	tg_sum_traps(sum, traps);
	json_object_set_new(json, "peer", end_json(stats, !first));
	add_traps(json, traps);
	json_object_set_new(json, "flaps", json_integer((json_int_t)tg_sum_flaps(sum)));
	json_object_set_new(json, "out_of_service",
			    json_real((double)(sum->out - sum->out % TG_MSEC) / (double)TG_SEC));
	json_object_set_new(json, "relapsed", json_boolean(sum->relapses));
	return tg_fields_write(json, fields, stats);
}
