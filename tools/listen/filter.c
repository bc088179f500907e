// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/listen/filter.h"

#include <glib.h>

#include "config/value.h"

static unsigned int bit_of(uint64_t trap)
{
	for (enum tg_signal signal = 0; signal < TG_SIGNALS; signal++)
		if (tg_signals[signal].trap == trap)
			return 1U << signal;
	return 0;
}

bool tg_filter_add_traps(struct tg_filter *filter, const char *text)
{
	g_auto(GStrv) words = g_strsplit(text, ",", -1);
	uint64_t number;

	for (char **word = words; *word; word++) {
		if (!tg_parse_count(*word, 0, UINT16_MAX, &number) || !bit_of(number))
			return false;
		filter->signals |= bit_of(number);
	}
	return words[0];
}

bool tg_filter_set_lids(struct tg_filter *filter, const char *text)
{
	g_auto(GStrv) ends = g_strsplit(text, "-", 2);
	uint64_t first, last;

	if (!ends[0] || !tg_parse_count(ends[0], 1, TG_LAST_UNICAST_LID, &first) ||
	    !tg_parse_count(ends[1] ? ends[1] : ends[0], first, TG_LAST_UNICAST_LID, &last))
		return false;
	filter->first_lid = first;
	filter->last_lid = last;
	return true;
}

bool tg_filter_set_guid(struct tg_filter *filter, const char *text)
{
	g_auto(GStrv) groups = g_strsplit(text, ":", -1);
	g_autofree char *digits = g_strstrip(g_strjoinv("", groups));
	g_autofree char *number =
		g_strconcat(g_ascii_strncasecmp(digits, "0x", 2) ? "0x" : "", digits, NULL);

	return tg_parse_count(number, 1, UINT64_MAX, &filter->guid);
}

bool tg_filter_wants_trap(const struct tg_filter *filter, unsigned int number)
{
	return filter->links ? number == TG_LINK_CHANGE_TRAP :
			       bit_of(number) & (filter->signals ?: ~0U);
}

bool tg_filter_matches(const struct tg_filter *filter, const struct tg_notice *notice)
{
	return tg_filter_wants_trap(filter, notice->trap) &&
	       (!filter->guid || filter->guid == notice->issuer_gid.guid) &&
	       (!filter->first_lid || (filter->first_lid <= notice->issuer_lid &&
				       notice->issuer_lid <= filter->last_lid));
}
