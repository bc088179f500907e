// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/top/trends.h"

#include <string.h>

#include "tools/print/rows.h"

#define LEVELS 8
#define LOWEST_BLOCK 0x2581

struct trend {
	int64_t total;
	double rates[TG_TREND_LENGTH];
};

static const struct trend *find(const struct tg_trends *trends, const json_t *row)
{
	g_autofree char *key = tg_end_guid_text(row);

	return trends->ports ? g_hash_table_lookup(trends->ports, key) : NULL;
}

static struct trend *extend(const struct trend *old, const json_t *row, double seconds)
{
	struct trend *trend = g_new0(struct trend, 1);
	double *newest = &trend->rates[TG_TREND_LENGTH - 1];

	trend->total = tg_row_total(row);
	if (old)
		memcpy(trend->rates, old->rates + 1, sizeof(old->rates) - sizeof(*old->rates));
	/* A count that fell has started afresh, with a new SM. */
	if (old && trend->total >= old->total && seconds > 0)
		*newest = (double)(trend->total - old->total) / seconds;
	else
		*newest = tg_get_real(row, "rate");
	return trend;
}

void tg_trends_sample(struct tg_trends *trends, const json_t *rows, tg_time now)
{
	GHashTable *ports = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	const double seconds = (double)tg_since(now, trends->sampled) / (double)TG_SEC;

	for (size_t i = 0; i < json_array_size(rows); i++) {
		const json_t *row = json_array_get(rows, i);

		g_hash_table_insert(ports, tg_end_guid_text(row),
				    extend(find(trends, row), row, seconds));
	}
	tg_trends_clear(trends);
	*trends = (struct tg_trends){ ports, now };
}

void tg_trends_clear(struct tg_trends *trends)
{
	g_clear_pointer(&trends->ports, g_hash_table_unref);
}

static gunichar bar(double rate, double peak, bool utf8)
{
	int level;

	if (rate <= 0)
		return ' ';
	level = MIN((int)(rate / peak * LEVELS), LEVELS - 1);
	return utf8 ? LOWEST_BLOCK + level : "_.-:=+*#"[level];
}

char *tg_trends_sparkline(const struct tg_trends *trends, const json_t *row, unsigned int length,
			  bool utf8)
{
	const unsigned int first = TG_TREND_LENGTH - MIN(length, TG_TREND_LENGTH);
	const struct trend *trend = find(trends, row);
	GString *line = g_string_new(NULL);
	double peak = 0;

	for (unsigned int i = first; trend && i < TG_TREND_LENGTH; i++)
		peak = MAX(peak, trend->rates[i]);
	for (unsigned int i = first; trend && i < TG_TREND_LENGTH; i++)
		g_string_append_unichar(line, bar(trend->rates[i], peak, utf8));
	return g_string_free(line, FALSE);
}
