// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/print/summary.h"

#include <inttypes.h>

#include "tools/print/words.h"

enum tg_alarm tg_cables_alarm(const struct tg_status *status)
{
	const struct tg_census *cables = &status->summary.cables;

	if (cables->unmuted[TG_DISABLED] || cables->unmuted[TG_HELD] ||
	    status->summary.inventory.gone_count)
		return TG_ALARM_CRITICAL;
	for (enum tg_cause cause = 0; cause < TG_CAUSES; cause++)
		if (status->summary.causes[cause])
			return TG_ALARM_WARNING;
	return cables->unmuted[TG_NOISY] || cables->chronic ? TG_ALARM_WARNING : TG_ALARM_OK;
}

/* A standby speaks for no cable, and says so. Any other SM has to have looked. */
static bool is_blind(const struct tg_status *status)
{
	return status->sm_state != TG_SM_STANDBY &&
	       (status->sm_state != TG_SM_MASTER || status->summary.inventory.pending);
}

enum tg_alarm tg_status_alarm(const struct tg_status *status)
{
	return tg_cables_alarm(status)				 ?:
		       status->warning_count || is_blind(status) ? TG_ALARM_WARNING :
								   TG_ALARM_OK;
}

void tg_add_count(struct tg_text *list, uint64_t count, const char *what)
{
	if (count)
		tg_text_add(list, ", ", "%" PRIu64 " %s", count, what);
}

#define CAUSE_WORDS(id, name, ...) FIRST(__VA_ARGS__, 0),
#define FIRST(first, ...) first

static void add_gone(struct tg_text *list, const struct tg_inventory_summary *inventory)
{
	const struct tg_gone_switch *gone = inventory->gone;

	if (inventory->gone_count > 1)
		tg_text_add(list, ", ", "%u switches are gone", inventory->gone_count);
	else if (inventory->gone_count)
		tg_text_add(list, ", ", "the switch %s is gone", tg_node_text(&gone->port).str);
	if (inventory->gone_count == 1 && gone->hosts)
		tg_text_add(list, " ", "with %u %s behind it (%s)", gone->hosts,
			    gone->hosts == 1 ? "host" : "hosts", gone->host_names);
}

static void add_causes(struct tg_text *list, const struct tg_status *status)
{
	static const char *const words[] = { "relapsed", TG_CAUSE_TABLE(CAUSE_WORDS) };
	const struct tg_summary *summary = &status->summary;

	/* The cables of a switch that is gone are one finding. */
	for (enum tg_cause cause = !!*list->str; cause < TG_CAUSES; cause++)
		tg_add_count(list,
			     summary->causes[cause] -
				     (cause == TG_CAUSE_DOWN ?
					      MIN(summary->inventory.at_gone_switches,
						  summary->causes[cause]) :
					      0),
			     words[cause]);
	if (*list->str && status->summary.suspect == TG_SUSPECT_SETTING)
		tg_text_add(list, ": ", "suspect a setting, as %u switches have many",
			    status->summary.suspect_switches);
	else if (*list->str && status->summary.suspect)
		tg_text_add(list, ": ", "suspect the switch %s%s",
			    *status->summary.suspect_switch.name ?
				    status->summary.suspect_switch.name :
				    tg_text("0x%016" PRIx64, status->summary.suspect_switch.id.guid)
					    .str,
			    status->summary.suspect_switches > 1 ? " and another" : "");
}

struct tg_text tg_status_headline(const struct tg_status *status)
{
	static const char *const alarms[] = { "OK", "WARNING", "CRITICAL" };
	struct tg_text list = { "" };

	add_gone(&list, &status->summary.inventory);
	for (enum tg_state state = TG_DISABLED; state >= TG_NOISY; state--)
		tg_add_count(&list, status->summary.cables.unmuted[state], tg_state_name(state));
	tg_add_count(&list, status->summary.cables.chronic, "chronic");
	add_causes(&list, status);
	if (!*list.str && status->sm_state == TG_SM_MASTER && !tg_status_alarm(status))
		list = tg_text("no port needs attention");
	tg_add_count(&list, status->summary.cables.muted, "muted");
	tg_add_count(&list, status->summary.cables.drained, "drained");
	tg_add_count(&list, status->summary.cables.unexplained, "found disabled");
	tg_add_count(&list, status->summary.inventory.at_hosts_off, "at hosts that are off");
	if (status->sm_state == TG_SM_STANDBY)
		tg_text_add(&list, ", ", "this SM is a standby: traps go to the master");
	else if (status->sm_state != TG_SM_MASTER)
		tg_text_add(&list, ", ", "this SM is %s, and takes no traps",
			    tg_sm_state_name(status->sm_state));
	else if (status->summary.inventory.pending)
		tg_text_add(&list, ", ",
			    "no sweep has ended yet, so the cables are not known to be well");
	if (status->sm_state == TG_SM_MASTER && !status->options.poll_interval && !status->perfmgr)
		tg_text_add(&list, "; ", "error counters are not watched, as poll_interval is 0");
	for (unsigned int i = 0; i < status->warning_count; i++)
		tg_text_add(&list, "; ", "%s", status->warnings[i].message);
	return tg_text("%s - %s", alarms[tg_status_alarm(status)], list.str);
}

static void add_cables(struct tg_text *list, uint64_t count, const char *what)
{
	if (count)
		tg_text_add(list, "; ", "%" PRIu64 " %s %s", count,
			    count == 1 ? "cable is" : "cables are", what);
}

struct tg_text tg_status_doubts(const struct tg_status *status, bool none_listed)
{
	const struct tg_inventory_summary *inventory = &status->summary.inventory;
	struct tg_text list = { "" };

	if (status->sm_state != TG_SM_MASTER)
		tg_text_add(&list, "; ",
			    "this SM is not the master, and does not watch the cables");
	else if (inventory->pending)
		tg_text_add(&list, "; ", "no sweep has ended yet");
	else if (!status->options.poll_interval && !status->perfmgr)
		tg_text_add(&list, "; ", "error counters are not watched, as poll_interval is 0");
	if (none_listed && !inventory->pending && inventory->expected > inventory->active)
		add_cables(&list, inventory->expected - inventory->active, "not Active");
	add_cables(&list, inventory->unread, "not giving counters or speed");
	add_cables(&list, inventory->unlisted, "not watched, for lack of room");
	return *list.str ? tg_text("Not all is known: %s.", list.str) : list;
}

struct tg_text tg_status_sm(const struct tg_status *status)
{
	if (status->watch)
		return status->sm_lid ? tg_text("another process, at LID %u", status->sm_lid) :
					tg_text("none is known");
	return tg_text("%s, LID %u, 0x%016" PRIx64, tg_sm_state_name(status->sm_state),
		       status->sm_lid, status->sm_guid);
}

struct tg_text tg_status_copy(const struct tg_status *status)
{
	const struct tg_copy_status *copy = &status->copy;
	struct tg_text text =
		copy->time ? tg_text("from %s", tg_ago_text(copy->time).str) : tg_text("none");

	if (!status->options.inband)
		tg_text_add(&text, ", ", "as trapguard.inband is off");
	else if (*copy->failure)
		tg_text_add(&text, "; ", "the SM at LID %u was asked, and %s", copy->lid,
			    copy->failure);
	return text;
}

struct tg_text tg_status_traps(const struct tg_status *status)
{
	struct tg_text list = tg_text("%" PRIu64 " received", status->summary.received);

	for (unsigned int outcome = 0; outcome < TG_TRAP_OUTCOMES; outcome++)
		tg_add_count(&list, status->summary.outcomes[outcome],
			     tg_trap_outcome_name(outcome));
	g_strdelimit(list.str, "_", ' ');
	return list;
}
