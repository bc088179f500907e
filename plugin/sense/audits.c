// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/sense/audits.h"

#include <stdatomic.h>

#include "plugin/osm/subnet.h"
#include "plugin/sense/inbox.h"

#define MOST_WAITING 8192
#define STEPS_PER_TURN 64

struct tg_audits {
	struct tg_core *core;
	osm_subn_t *subnet;
	struct tg_wire *wire;
	struct tg_inbox waiting;
	atomic_bool all_wanted;

	/* The worker's own. */
	struct tg_audit round; /* where a round of all links has got to */
	bool in_round;
	struct tg_audit audit;
	struct tg_port_info ends[2];
	unsigned int known; /* how many of them */
	bool asking;
};

struct tg_audits *tg_audits_new(struct tg_core *core, struct tg_wire *wire)
{
	struct tg_audits *audits = calloc(1, sizeof(*audits));

	if (!audits || !tg_inbox_init(&audits->waiting, sizeof(struct tg_audit), MOST_WAITING)) {
		free(audits);
		return NULL;
	}
	audits->core = core;
	audits->subnet = &tg_core_osm(core)->subn;
	audits->wire = wire;
	return audits;
}

void tg_audits_free(struct tg_audits *audits)
{
	if (audits)
		tg_inbox_destroy(&audits->waiting);
	free(audits);
}

bool tg_audits_add(struct tg_audits *audits, const struct tg_audit *audit)
{
	const bool added = tg_inbox_put(&audits->waiting, audit);

	tg_core_wake(audits->core);
	return added;
}

void tg_audits_add_all(struct tg_audits *audits)
{
	audits->all_wanted = true;
	tg_core_wake(audits->core);
}

/* The rest are under the subnet lock. A link between switches comes up once in a round. */
static bool next_of_round(struct tg_audits *audits)
{
	const cl_qmap_t *switches = &audits->subnet->sw_guid_tbl;
	struct tg_audit *round = &audits->round;
	cl_map_item_t *item = cl_qmap_get(switches, cl_hton64(round->node_guid));

	while (item != cl_qmap_end(switches) && ++round->number) {
		osm_node_t *node = ((osm_switch_t *)item)->p_node;
		const osm_physp_t *physp = tg_node_port(node, round->number);

		if (round->number >= osm_node_get_num_physp(node))
			break;
		if (physp && physp->p_remote_physp &&
		    (!tg_joins_switches(physp) ||
		     cl_ntoh64(physp->port_guid) <= cl_ntoh64(physp->p_remote_physp->port_guid)))
			return true;
	}
	item = cl_qmap_get_next(switches, cl_hton64(round->node_guid));
	audits->in_round = item != cl_qmap_end(switches);
	*round = (struct tg_audit){ .node_guid =
					    audits->in_round ? cl_ntoh64(cl_qmap_key(item)) : 0 };
	return false;
}

static void judge(struct tg_audits *audits, const osm_physp_t *physp)
{
	const struct tg_training link =
		tg_training_of_link(tg_physp_training(physp, &audits->ends[0]),
				    tg_physp_training(physp->p_remote_physp, &audits->ends[1]));
	struct tg_port_snapshot snapshot;
	struct tg_ledger *ledger;

	if (!tg_port_info_is_up(&audits->ends[0]) || !tg_port_info_is_up(&audits->ends[1]))
		return;
	tg_subnet_look(audits->subnet, tg_physp_id(physp), &snapshot);
	ledger = tg_core_lock(audits->core);
	if (audits->audit.growth.interval)
		tg_errors_observe(ledger, &snapshot, link, &audits->audit.growth, tg_now());
	else
		tg_errors_observe_training(ledger, &snapshot, link, tg_now());
	tg_core_unlock(audits->core);
}

/* Judges the link, or else sets `asking` and says what and where. */
static void advance(struct tg_audits *audits, struct tg_packet *packet, osm_dr_path_t *path)
{
	osm_node_t *node = osm_get_node_by_guid(audits->subnet, cl_hton64(audits->audit.node_guid));
	const osm_physp_t *physp = node ? tg_node_port(node, audits->audit.number) : NULL;

	if (!physp || !physp->p_remote_physp || audits->subnet->sm_state != IB_SMINFO_STATE_MASTER)
		return;
	for (; audits->known < 2; audits->known++) {
		const osm_physp_t *end = audits->known ? physp->p_remote_physp : physp;
		struct tg_port_info *info = &audits->ends[audits->known];

		memcpy(info, &end->port_info, sizeof(*info));
		audits->asking =
			tg_physp_has_extended_speeds(end) && tg_training_lacks_extended(info);
		if (!audits->asking)
			continue;
		*path = end->dr_path;
		*packet =
			(struct tg_packet){ path->path + 1, path->hop_count, IB_MAD_ATTR_PORT_INFO,
					    end->port_num | TG_EXTENDED_SPEEDS,
					    .m_key = tg_subnet_m_key(audits->subnet,
								     tg_physp_id(end).guid) };
		return;
	}
	judge(audits, physp);
}

/* `chosen` is false if the audit is to be the next of the round. */
static void step(struct tg_audits *audits, bool chosen)
{
	cl_plock_t *lock = &tg_core_osm(audits->core)->lock;
	struct tg_packet packet;
	osm_dr_path_t path;

	cl_plock_acquire(lock);
	if (!chosen && (chosen = next_of_round(audits)))
		audits->audit = audits->round;
	if (chosen)
		advance(audits, &packet, &path);
	cl_plock_release(lock);
	tg_core_tell(audits->core);
	if (!audits->asking)
		return;
	tg_wire_queue(audits->wire, TG_AUDIT_SLOT, &packet,
		      tg_core_wakeup(audits->core, TG_WORKER));
	tg_wire_flush(audits->wire);
}

/* False if there is nothing to do, or to do yet. */
static bool take_step(struct tg_audits *audits)
{
	struct tg_echo echo;
	bool chosen;

	if (audits->asking) {
		if (!tg_wire_take(audits->wire, TG_AUDIT_SLOT, &echo))
			return false;
		audits->asking = false;
		memcpy(&audits->ends[audits->known++], echo.data, sizeof(*audits->ends));
		if (echo.good)
			step(audits, true);
		return true;
	}
	audits->known = 0;
	chosen = tg_inbox_take(&audits->waiting, &audits->audit);
	if (!audits->in_round)
		audits->in_round = atomic_exchange(&audits->all_wanted, false);
	if (!chosen && !audits->in_round)
		return false;
	step(audits, chosen);
	return true;
}

tg_time tg_audits_run(struct tg_audits *audits)
{
	for (int i = 0; i < STEPS_PER_TURN; i++)
		if (osm_exit_flag || !take_step(audits))
			return TG_NEVER;
	return 0;
}
