// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/core.h"

#include <glib.h>
#include <stdatomic.h>

#include "cable/detours.h"
#include "cable/health.h"
#include "cable/totals.h"
#include "config/port-spec.h"

#define SWEEP_OFF_POLL TG_SEC

struct tg_core {
	osm_opensm_t *osm;
	struct tg_log *log;
	struct tg_directory *directory;
	struct tg_wakeup wakeups[TG_SLEEPERS];

	atomic_bool observing;

	pthread_mutex_t lock;
	bool must_observe;
	struct tg_ledger *ledger;
	struct tg_options options;
	char unmatched[TG_LIST_SIZE];
	uint64_t revision_told;
	uint64_t avoidances_told;
};

struct tg_core *tg_core_new(osm_opensm_t *osm, struct tg_log *log, const struct tg_options *options)
{
	struct tg_core *core = calloc(1, sizeof(*core));

	if (!core || !(core->ledger = tg_ledger_new(options->max_ports)) ||
	    !(core->directory = tg_directory_new())) {
		tg_core_free(core);
		return NULL;
	}
	core->ledger->run = (uint64_t)g_random_int() << 32 | g_random_int() | 1;
	core->osm = osm;
	core->log = log;
	tg_wakeup_init(&core->wakeups[TG_WORKER]);
	tg_wakeup_init(&core->wakeups[TG_ROUTER]);
	pthread_mutex_init(&core->lock, NULL);
	tg_core_configure(core, options);
	return core;
}

void tg_core_free(struct tg_core *core)
{
	if (!core)
		return;
	tg_directory_free(core->directory);
	tg_ledger_free(core->ledger);
	free(core);
}

osm_opensm_t *tg_core_osm(const struct tg_core *core)
{
	return core->osm;
}

struct tg_log *tg_core_log(const struct tg_core *core)
{
	return core->log;
}

struct tg_directory *tg_core_directory(const struct tg_core *core)
{
	return core->directory;
}

struct tg_ledger *tg_core_lock(struct tg_core *core)
{
	pthread_mutex_lock(&core->lock);
	/* Afresh each time, since SIGHUP and the console change them. */
	core->ledger->rules.babbling_port_policy = core->osm->subn.opt.babbling_port_policy;
	core->ledger->rules.sweep_on_trap = core->osm->subn.opt.sweep_on_trap;
	core->ledger->rules.sweep_off = !core->osm->subn.sweeping_enabled;
	return core->ledger;
}

void tg_core_unlock(struct tg_core *core)
{
	pthread_mutex_unlock(&core->lock);
}

struct tg_ledger *tg_core_enter(struct tg_core *core)
{
	cl_plock_acquire(&core->osm->lock);
	return tg_core_lock(core);
}

void tg_core_leave(struct tg_core *core)
{
	tg_core_unlock(core);
	cl_plock_release(&core->osm->lock);
	tg_core_tell(core);
}

static bool take_event(void *core, struct tg_event *event)
{
	const bool taken = tg_ledger_take_event(tg_core_lock(core), event);

	tg_core_unlock(core);
	if (taken) {
		tg_directory_complete(tg_core_directory(core), &event->port);
		tg_directory_complete(tg_core_directory(core), &event->peer);
	}
	return taken;
}

void tg_core_tell_events(struct tg_core *core)
{
	tg_log_drain(core->log, take_event, core);
}

void tg_core_tell(struct tg_core *core)
{
	struct tg_ledger *ledger = tg_core_lock(core);
	const bool counted = tg_totals_have_news(ledger);
	const bool revised = ledger->revision != core->revision_told, events = ledger->event_count;
	const bool wished = ledger->avoidances != core->avoidances_told;

	core->revision_told = ledger->revision;
	core->avoidances_told = ledger->avoidances;
	tg_core_unlock(core);
	if (wished)
		tg_wakeup_signal(&core->wakeups[TG_ROUTER]);
	if (revised || counted)
		tg_recent_nudge(tg_log_recent(core->log));
	if (events)
		tg_core_tell_events(core);
}

void tg_core_options(struct tg_core *core, struct tg_options *options)
{
	tg_core_lock(core);
	*options = core->options;
	tg_core_unlock(core);
}

void tg_core_configure(struct tg_core *core, const struct tg_options *options)
{
	struct tg_ledger *ledger = tg_core_lock(core);

	core->options = *options;
	core->observing = options->observe || core->must_observe;
	ledger->rules = (struct tg_rules){
		.report_interval = options->report_interval,
		.auto_release = options->auto_release,
		.flap_window = options->flap_window,
		.flap_quiet = options->flap_quiet,
		.flap_count = options->flap_count,
		.max_ber = options->max_ber,
		.actions = { [TG_CAUSE_TRAPS] = TG_AVOID,
			     [TG_CAUSE_FLAPPING] = options->actions[TG_CAUSE_FLAPPING],
			     [TG_CAUSE_ERRORS] = options->actions[TG_CAUSE_ERRORS],
			     [TG_CAUSE_DEGRADED] = options->actions[TG_CAUSE_DEGRADED] },
		.max_disables = options->max_disables,
		.babbling_port_policy = core->osm->subn.opt.babbling_port_policy,
		.min_uplinks = options->min_uplinks,
		.sweep_on_trap = core->osm->subn.opt.sweep_on_trap,
		.dry_run = options->dry_run || core->observing,
		.observe = core->observing,
		.copies = options->inband,
		.sm_guid = cl_ntoh64(core->osm->subn.sm_port_guid),
		.protect = core->options.protect,
		.is_listed = tg_port_list_has
	};
	tg_detours_reopen(ledger, false);
	tg_health_review(ledger, tg_now());
	tg_core_unlock(core);
}

void tg_core_observe_for_good(struct tg_core *core)
{
	struct tg_rules *rules = &tg_core_lock(core)->rules;

	core->observing = core->must_observe = rules->observe = rules->dry_run = true;
	tg_core_unlock(core);
}

bool tg_core_is_observing(const struct tg_core *core)
{
	return core->observing;
}

void tg_core_unmatched(struct tg_core *core, char old[TG_LIST_SIZE], const char *new)
{
	tg_core_lock(core);
	memcpy(old, core->unmatched, TG_LIST_SIZE);
	if (new)
		g_strlcpy(core->unmatched, new, TG_LIST_SIZE);
	tg_core_unlock(core);
}

void tg_core_wake(struct tg_core *core)
{
	tg_wakeup_signal(&core->wakeups[TG_WORKER]);
}

struct tg_wakeup *tg_core_wakeup(struct tg_core *core, enum tg_sleeper sleeper)
{
	return &core->wakeups[sleeper];
}

void tg_core_sleep(struct tg_core *core, enum tg_sleeper sleeper, tg_time deadline)
{
	const tg_time now = tg_now();

	/* No event tells of the console's `sweep on`. */
	if (!core->osm->subn.sweeping_enabled)
		deadline = tg_earlier(deadline, tg_after(now, SWEEP_OFF_POLL));
	if (now < deadline)
		tg_wakeup_wait(&core->wakeups[sleeper], deadline);
}
