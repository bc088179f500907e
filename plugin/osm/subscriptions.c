// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/osm/subscriptions.h"

#include "trap/inform.h"

/* The first subscription if `last` is NULL; NULL at the end. */
static osm_infr_t *next_of(osm_subn_t *subnet, const osm_infr_t *last)
{
	cl_list_item_t *item =
		last ? cl_qlist_next(&last->list_item) : cl_qlist_head(&subnet->sa_infr_list);

	return item == cl_qlist_end(&subnet->sa_infr_list) ? NULL : (osm_infr_t *)item;
}

static struct tg_address address_of(const osm_infr_t *subscription)
{
	return (struct tg_address){
		.qpn = cl_ntoh32(subscription->report_addr.addr_type.gsi.remote_qp),
		.lid = cl_ntoh16(subscription->report_addr.dest_lid),
	};
}

static bool matches(const osm_infr_t *subscription, const struct tg_notice *notice)
{
	struct tg_inform inform;

	tg_inform_parse(&inform, (const uint8_t *)&subscription->inform_record.inform_info);
	return tg_inform_matches(&inform, notice);
}

static bool asks_for(const osm_infr_t *subscription, struct tg_address to,
		     const struct tg_notice *notice)
{
	const struct tg_address address = address_of(subscription);

	return address.lid == to.lid && address.qpn == to.qpn && matches(subscription, notice);
}

/* The SA removes a subscription that names issuers whom it may not hear (IBA o13-17.1.2). */
static bool names_issuers(const osm_infr_t *subscription)
{
	return subscription->inform_record.inform_info.lid_range_begin != TG_ANY_LID;
}

void tg_subscriptions_post(osm_subn_t *subnet, struct tg_outbox *outbox,
			   const struct tg_notice *notice)
{
	for (osm_infr_t *each = NULL; (each = next_of(subnet, each));)
		if (matches(each, notice))
			tg_outbox_post(outbox, address_of(each));
}

static bool wants_our_traps(const osm_infr_t *subscription)
{
	const ib_inform_info_t *info = &subscription->inform_record.inform_info;
	const uint16_t trap = cl_ntoh16(info->g_or_v.generic.trap_num);

	return info->is_generic && (trap == TG_ANY_TRAP || tg_is_link_trap(trap));
}

void tg_subscriptions_enrol(osm_subn_t *subnet, struct tg_outbox *outbox)
{
	/* A standby keeps its old subscriptions until it takes over, and then drops them. */
	for (osm_infr_t *each = NULL; (each = next_of(subnet, each));)
		if (subnet->sm_state == IB_SMINFO_STATE_MASTER && wants_our_traps(each))
			tg_outbox_keep(outbox, address_of(each));
	tg_outbox_prune(outbox);
}

enum tg_access tg_subscriptions_check(osm_subn_t *subnet, struct tg_address to,
				      const struct tg_notice *notice, const osm_infr_t **granted)
{
	osm_port_t *issuer = osm_get_port_by_guid(subnet, cl_hton64(notice->issuer_gid.guid));
	osm_port_t *subscriber = osm_get_port_by_lid_ho(subnet, to.lid);
	enum tg_access access = TG_ACCESS_NONE;
	bool shared;

	if (!issuer || !subscriber)
		return TG_ACCESS_NONE;
	shared = osm_port_share_pkey(&subnet->p_osm->log, issuer, subscriber,
				     subnet->opt.allow_both_pkeys);

	for (osm_infr_t *each = NULL; (each = next_of(subnet, each));) {
		if (!asks_for(each, to, notice))
			continue;
		if (shared) {
			*granted = each;
			return TG_ACCESS_GRANTED;
		}
		if (names_issuers(each))
			return TG_ACCESS_FORFEIT;
		access = TG_ACCESS_NO_PKEY;
	}
	return access;
}

void tg_subscriptions_forfeit(osm_opensm_t *osm, struct tg_address to,
			      const struct tg_notice *notice)
{
	osm_infr_t *next;

	cl_plock_excl_acquire(&osm->lock);
	for (osm_infr_t *each = next_of(&osm->subn, NULL); each; each = next) {
		next = next_of(&osm->subn, each);
		if (asks_for(each, to, notice) && names_issuers(each))
			osm_infr_remove_from_db(&osm->subn, &osm->log, each);
	}
	cl_plock_release(&osm->lock);
}

void tg_subscriptions_remove(osm_subn_t *subnet, struct tg_address of)
{
	osm_infr_t *next;

	for (osm_infr_t *each = next_of(subnet, NULL); each; each = next) {
		next = next_of(subnet, each);
		if (address_of(each).lid == of.lid && address_of(each).qpn == of.qpn &&
		    wants_our_traps(each))
			osm_infr_remove_from_db(subnet, &subnet->p_osm->log, each);
	}
}
