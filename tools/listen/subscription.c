// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/listen/subscription.h"

#include "tools/cli/message.h"
#include "tools/mad/sa.h"

#define GSI_QPN 1 /* OpenSM finds a subscription to cancel only by the QP that it came from */
#define RESPONSE_TIME 18 /* 4.096 us << 18 is about a second */
#define CANCEL_TRIES 2
#define LAST_TRAP (TG_TRAP_FIRST + TG_SIGNALS - 1)

/* One for each trap number: the wildcard would bring every other event of the fabric too. */
static union tg_packet request_for(const struct tg_subscription *subscription, unsigned int trap,
				   bool subscribe)
{
	const struct tg_filter *filter = &subscription->filter;
	struct tg_inform inform = {
		.lid_begin = filter->first_lid ? filter->first_lid : TG_ANY_LID,
		.lid_end = filter->last_lid,
		.type = TG_ANY_TYPE,
		.trap = trap,
		.producer = TG_ANY_PRODUCER,
		.qpn = GSI_QPN,
		.response_time = RESPONSE_TIME,
		.generic = true,
		.subscribe = subscribe,
	};

	if (filter->guid)
		inform.gid = (struct tg_gid){ subscription->port->state.gid.prefix, filter->guid };
	return tg_sa_set_subscription(&inform, subscription->sa_key);
}

/* The SA takes a repeated subscription as the same one, so this is safe at any time. */
static enum tg_sa_state subscribe(struct tg_subscription *subscription)
{
	for (unsigned int trap = TG_LINK_CHANGE_TRAP; trap <= LAST_TRAP; trap++) {
		union tg_packet mad = request_for(subscription, trap, true);
		bool requested_before = subscription->requested;

		if (!tg_filter_wants_trap(&subscription->filter, trap))
			continue;
		subscription->requested = true;
		if (!tg_local_call(subscription->port, &mad) ||
		    mad.hdr.status == g_htons(UMAD_STATUS_BUSY))
			return TG_SA_SILENT;
		if (tg_sa_status(&mad) != UMAD_SA_STATUS_SUCCESS) {
			subscription->requested = requested_before;
			return TG_SA_REFUSED;
		}
	}
	return TG_SA_SUBSCRIBED;
}

/* An SM that was restarted has its old LID, and shows only by having forgotten us. */
static enum tg_sa_state check(struct tg_subscription *subscription)
{
	struct tg_local *port = subscription->port;
	union tg_packet mad;
	bool answered;

	if (!tg_local_refresh(port))
		return TG_SA_NO_SM;
	mad = tg_sa_get_subscriptions(&port->state.gid, subscription->sa_key);
	/* On ibsim, a table may be unable to get through at all. */
	answered = tg_local_call(port, &mad);
	if (!answered && subscription->gets_tables)
		return TG_SA_SILENT;
	subscription->gets_tables = answered;
	if ((answered && tg_sa_is_empty(&mad)) || port->state.sm_lid != subscription->sm_lid) {
		subscription->repeats.count = 0;
		if (subscription->state == TG_SA_SUBSCRIBED)
			subscription->state = TG_SA_NOT_ASKED;
	}
	return subscribe(subscription);
}

static const char *likely_cause(const struct tg_filter *filter)
{
	if (filter->guid)
		return ": no port has that GUID, or it shares no partition with this one";
	if (filter->first_lid)
		return ": those LIDs are not in use, or one shares no partition with this port";
	return "";
}

static void announce(const struct tg_subscription *subscription, enum tg_sa_state state)
{
	const struct tg_local *port = subscription->port;
	unsigned int sm_lid = port->state.sm_lid;

	if (state == TG_SA_SUBSCRIBED)
		tg_note("subscribed%s at the SM with LID %u", subscription->sm_lid ? " again" : "",
			sm_lid);
	else if (state == TG_SA_NO_SM)
		tg_note("%s port %d knows of no SM; waiting for one", port->ca, port->number);
	else if (state == TG_SA_SILENT)
		tg_note("the SM with LID %u does not answer%s; still trying", sm_lid,
			subscription->sa_key ? ", as it would not if --sa-key were wrong" : "");
	else
		tg_note("the SM with LID %u refuses the subscription%s", sm_lid,
			likely_cause(&subscription->filter));
}

enum tg_sa_state tg_subscription_renew(struct tg_subscription *subscription)
{
	enum tg_sa_state state = check(subscription);

	if (state != subscription->state)
		announce(subscription, state);
	if (state == TG_SA_SUBSCRIBED)
		subscription->sm_lid = subscription->port->state.sm_lid;
	subscription->state = state;
	return state;
}

/* Any answer will do: a refusal means that the SA does not hold it. */
static bool cancel_one(struct tg_subscription *subscription, unsigned int trap)
{
	union tg_packet mad = request_for(subscription, trap, false);

	for (int try = 0; try < CANCEL_TRIES; try++)
		if (tg_local_call(subscription->port, &mad))
			return true;
	return false;
}

void tg_subscription_cancel(struct tg_subscription *subscription)
{
	if (!subscription->requested || subscription->port->broken)
		return;
	tg_local_refresh(subscription->port);
	for (unsigned int trap = TG_LINK_CHANGE_TRAP; trap <= LAST_TRAP; trap++) {
		if (tg_filter_wants_trap(&subscription->filter, trap) &&
		    !cancel_one(subscription, trap)) {
			tg_note("cannot unsubscribe: the SM does not answer");
			return;
		}
	}
	tg_note("unsubscribed");
}
