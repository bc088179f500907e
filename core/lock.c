// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "core/lock.h"

#include "core/log.h"
#include "core/names.h"

const struct tg_ledger *tg_core_read(struct tg_core *core)
{
	pthread_mutex_lock(&core->guarded.lock);
	return core->guarded.ledger;
}

struct tg_ledger *tg_core_lock(struct tg_core *core)
{
	pthread_mutex_lock(&core->guarded.lock);
	/* Afresh each time, since SIGHUP and the console change them. */
	tg_ledger_set_sm_rules(core->guarded.ledger, TG_SM(core, settings).rules);
	return core->guarded.ledger;
}

void tg_core_unlock(struct tg_core *core)
{
	pthread_mutex_unlock(&core->guarded.lock);
}

struct tg_ledger *tg_core_enter(struct tg_core *core)
{
	TG_SM(core, lock, false);
	return tg_core_lock(core);
}

void tg_core_leave(struct tg_core *core)
{
	tg_core_unlock(core);
	TG_SM(core, unlock);
	tg_core_tell(core);
}

static bool take_event(struct tg_core *core, struct tg_event *event)
{
	const bool taken = TG_LEDGER(core, tg_ledger_take_event, event);

	if (taken) {
		tg_names_complete(core, &event->port);
		tg_names_complete(core, &event->peer);
	}
	return taken;
}

void tg_core_tell_events(struct tg_core *core)
{
	tg_log_drain(core, take_event);
}

void tg_core_tell(struct tg_core *core)
{
	const unsigned int news = TG_LEDGER(core, tg_ledger_take_news);

	if (news & TG_NEWS_FOR_ROUTING)
		tg_core_wake_thread(core, TG_ROUTER);
	if (news & TG_NEWS_TO_STORE)
		tg_recent_nudge(core->backend.recent);
	if (news & TG_NEWS_EVENTS)
		tg_core_tell_events(core);
}

void tg_core_wake(struct tg_core *core)
{
	tg_core_wake_thread(core, TG_WORKER);
}

void tg_core_options(void *context, struct tg_options *options)
{
	struct tg_core *core = context;
	TG_LOCK_SCOPE(&core->guarded.lock);

	*options = core->guarded.options;
}

/* Under the lock. */
static void set_rules(struct tg_core *core)
{
	const struct tg_options *options = &core->guarded.options;
	const bool observe = options->observe || core->guarded.must_observe;
	struct tg_rules rules = { .report_interval = options->report_interval,
				  .auto_release = options->auto_release,
				  .flap_window = options->flap_window,
				  .flap_quiet = options->flap_quiet,
				  .flap_count = options->flap_count,
				  .down_after = options->down_after,
				  .poll_interval = options->poll_interval,
				  .max_ber = options->max_ber,
				  .registers = options->vendor_registers,
				  .max_disables = options->max_disables,
				  .min_uplinks = options->min_uplinks,
				  .dry_run = options->dry_run || observe,
				  .observe = observe,
				  .copies = options->inband,
				  .sm_guid = core->host.guid,
				  .protect = options->protect,
				  .is_listed = tg_port_list_has };

	for (enum tg_cause cause = 0; cause < TG_CAUSES; cause++)
		rules.actions[cause] = cause == TG_CAUSE_TRAPS ? TG_AVOID : options->actions[cause];
	if (TG_SM(core, settings).rules.foreign) {
		memset(rules.actions, TG_REPORT, sizeof(rules.actions));
		rules.copies = false;
	}
	core->guarded.observing = observe;
	tg_ledger_configure(core->guarded.ledger, &rules, TG_SM(core, now));
}

void tg_core_configure(struct tg_core *core, const struct tg_options *options)
{
	tg_core_lock(core);
	core->guarded.options = *options;
	set_rules(core);
	tg_core_unlock(core);
}

void tg_core_observe_for_good(struct tg_core *core)
{
	tg_core_lock(core);
	core->guarded.must_observe = true;
	set_rules(core);
	tg_core_unlock(core);
}

bool tg_core_is_observing(const struct tg_core *core)
{
	return core->guarded.observing;
}
