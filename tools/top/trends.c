// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/top/trends.h"

#include <string.h>

#define LEVELS 8
#define LOWEST_BLOCK 0x2581

struct trend {
	struct tg_port_id id;
	uint64_t total;
	double rates[TG_TREND_LENGTH];
};

static struct trend *extend(const struct trend *old, const struct tg_end_record *end,
			    double seconds)
{
	struct trend *trend = g_new(struct trend, 1);
	double rate = end->rate;

	*trend = (struct trend){ .id = end->port.id, .total = tg_signals_total(end->traps) };
	if (old)
		memcpy(trend->rates, old->rates + 1, sizeof(old->rates) - sizeof(*old->rates));
	/* A count that fell has started afresh, with a new SM. */
	if (old && trend->total >= old->total && seconds > 0)
		rate = (double)(trend->total - old->total) / seconds;
	trend->rates[TG_TREND_LENGTH - 1] = rate;
	return trend;
}

void tg_trends_sample(struct tg_trends *trends, const GArray *rows, tg_time now)
{
	const double seconds = (double)tg_since(now, trends->sampled) / (double)TG_SEC;
	g_autoptr(GHashTable) old = trends->ports ?: tg_port_table_new(NULL);

	*trends = (struct tg_trends){ tg_port_table_new(g_free), now };
	for (guint i = 0; i < rows->len; i++) {
		const struct tg_end_record *end = &tg_row_at(rows, i)->end;
		struct trend *trend = extend(g_hash_table_lookup(old, &end->port.id), end, seconds);

		g_hash_table_replace(trends->ports, &trend->id, trend);
	}
}

static gunichar bar(double rate, double peak, bool utf8)
{
	int level;

	if (rate <= 0)
		return ' ';
	level = MIN((int)(rate / peak * LEVELS), LEVELS - 1);
	return utf8 ? LOWEST_BLOCK + level : "_.-:=+*#"[level];
}

struct tg_text tg_trends_sparkline(const struct tg_trends *trends, const struct tg_end_record *end,
				   unsigned int length, bool utf8)
{
	const struct trend *trend = g_hash_table_lookup(trends->ports, &end->port.id);
	struct tg_text line = { "" };
	char *at = line.str;
	double peak = 0;

	for (unsigned int i = TG_TREND_LENGTH - length; i < TG_TREND_LENGTH; i++)
		peak = MAX(peak, trend->rates[i]);
	for (unsigned int i = TG_TREND_LENGTH - length; i < TG_TREND_LENGTH; i++)
		at += g_unichar_to_utf8(bar(trend->rates[i], peak, utf8), at);
	return line;
}
