// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/release.h"

#include "plugin/events.h"
#include "plugin/link.h"

/* Only a heavy sweep would show OpenSM a port that was enabled and has no link yet, so we ask. */
#define ASK_EVERY (2 * TG_SEC)
#define ASK_GAP (20 * TG_MSEC) /* for each link, when there are many */
#define ANSWER_TIME (50 * TG_MSEC)

#define ENABLE_ATTEMPTS 5
#define PROBATION (24 * TG_HOUR)

void tg_release_begin(struct tg_outage *outage, bool ordered)
{
	outage->phase = TG_OUTAGE_ENABLING;
	outage->ordered = ordered;
	outage->attempts = 0;
	outage->asked = false;
	outage->check_at = 0;
}

tg_time tg_release_due(struct tg_plugin *plugin, const struct tg_outage *outage)
{
	const struct tg_port port = tg_port_of(plugin, &outage->cable.end);

	if (outage->phase != TG_OUTAGE_OFF || outage->ordered)
		return TG_NEVER;
	return tg_release_time(tg_later(outage->since, port.last), plugin->options.auto_release,
			       outage->relapses);
}

struct tg_port tg_release_run_of(struct tg_plugin *plugin, const struct tg_end *end)
{
	struct tg_port *entry;

	tg_lock(plugin);
	entry = tg_ledger_find(plugin->ledger, end->guid, end->port);
	if (entry)
		tg_policy_reset(plugin->ledger, entry);
	tg_unlock(plugin);
	return tg_port_of(plugin, end);
}

static void let_go(struct tg_plugin *plugin, struct tg_outage *outage)
{
	const struct tg_port port = tg_release_run_of(plugin, &outage->cable.end);
	const bool ours = outage->phase == TG_OUTAGE_ENABLING;

	tg_release_run_of(plugin, &outage->cable.peer);
	tg_port_event(plugin, TG_EVENT_ENABLED, &port, "%s",
		      ours ? "the link is on again" : "somebody has enabled the link");
	if (!ours || outage->ordered) {
		tg_outages_remove(plugin->outages, outage);
		return;
	}
	outage->phase = TG_OUTAGE_OVER;
	outage->relapses += outage->relapses < UINT8_MAX;
	outage->check_at = tg_after(tg_now(), PROBATION);
}

static void ask(struct tg_plugin *plugin, struct tg_outage *outage, const osm_physp_t *target)
{
	const struct tg_port port = tg_port_of(plugin, &outage->cable.end);

	if (tg_is_due(tg_release_due(plugin, outage), tg_now())) {
		tg_port_event(plugin, TG_EVENT_RELEASE, &port,
			      "auto_release: it has been quiet long enough");
		tg_release_begin(outage, false);
	}
	if (outage->phase == TG_OUTAGE_ENABLING && outage->attempts++ == ENABLE_ATTEMPTS) {
		tg_port_event(plugin, TG_EVENT_RELEASE_FAILED, &port, "%s",
			      target ? "the link is still off" : "the port cannot be reached");
		outage->phase = TG_OUTAGE_OFF;
		outage->ordered = true; /* from here on it takes an operator */
	}
	if (target)
		tg_link_send(&plugin->osm->sm, target,
			     outage->phase == TG_OUTAGE_ENABLING ? TG_LINK_ENABLE : TG_LINK_READ);
}

static void check(struct tg_plugin *plugin, struct tg_outage *outage)
{
	const osm_physp_t *target = tg_outage_port(outage, &plugin->osm->subn);
	const tg_time pause = tg_later(ASK_EVERY, plugin->outages->count * ASK_GAP);

	if (outage->phase == TG_OUTAGE_OVER) {
		tg_outages_remove(plugin->outages, outage);
	} else if (outage->asked && target && !tg_link_is_disabled(target)) {
		let_go(plugin, outage);
	} else if (outage->asked) {
		outage->asked = false;
		outage->check_at =
			tg_earlier(tg_after(tg_now(), pause), tg_release_due(plugin, outage));
	} else {
		ask(plugin, outage, target);
		outage->asked = true;
		outage->check_at = tg_after(tg_now(), ANSWER_TIME);
	}
}

static tg_time next_check(const struct tg_outage *outage)
{
	return tg_outage_is_off(outage) || outage->phase == TG_OUTAGE_OVER ? outage->check_at :
									     TG_NEVER;
}

tg_time tg_release_run(struct tg_plugin *plugin)
{
	struct tg_outages *outages = plugin->outages;
	const tg_time now = tg_now();
	tg_time deadline = TG_NEVER;

	/* The end of the first sweep wakes us. */
	if (!plugin->master || plugin->osm->subn.first_time_master_sweep)
		return TG_NEVER;
	for (uint32_t i = outages->count; i-- && !osm_exit_flag;) {
		if (tg_is_due(next_check(&outages->list[i]), now)) {
			cl_plock_acquire(&plugin->osm->lock);
			check(plugin, &outages->list[i]);
			cl_plock_release(&plugin->osm->lock);
		}
		if (i < outages->count)
			deadline = tg_earlier(deadline, next_check(&outages->list[i]));
	}
	return deadline;
}
