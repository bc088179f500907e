// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* An operator's orders: disable, drain, release, mute and accept. */
#include <glib.h>

#include "cable/admin.h"
#include "cable/cabling.h"
#include "trap/text.h"
#include "cable/proof.h"
#include "cable/inventory.h"

#define NOT_MASTER "this SM is not the master"

/* Mutes and drains leave a quarter of the records to disables. */
#define MOST_ORDERED (TG_MOST_ADMINS / 4 * 3)

struct order_context {
	struct tg_ledger *ledger;
	const struct tg_order *order;
	struct tg_cable *cable;
	unsigned int side;
	tg_time now;
	char *outcome;
};

static bool answer(const struct order_context *context, bool done, const char *text)
{
	g_strlcpy(context->outcome, text, TG_DETAIL_SIZE);
	return done;
}

static void take_note(const struct order_context *context, struct tg_note *note)
{
	if (!context->order->note)
		return;
	*note = (struct tg_note){ .time = context->now, .uid = context->order->uid };
	tg_text_clean(note->text, sizeof(note->text), context->order->note);
}

static void note_change(const struct order_context *context, struct tg_admin *admin)
{
	tg_admin_new_version(context->ledger, admin);
	tg_admin_changed(context->ledger, admin);
}

static void give_reason(const struct tg_order *order, char reason[2 * TG_REASON_SIZE])
{
	g_snprintf(reason, 2 * TG_REASON_SIZE, "ordered by uid %u%s%s", order->uid,
		   order->note ? ": " : "", order->note ?: "");
}

/* It may have been enabled since it was last read, so it is read again. */
static bool disable_again(const struct order_context *context)
{
	struct tg_admin *admin = context->cable->admin;
	char reason[2 * TG_REASON_SIZE];

	give_reason(context->order, reason);
	if (admin->stored.unexplained)
		tg_text_clean(admin->stored.reason, sizeof(admin->stored.reason), reason);
	admin->stored.unexplained = false;
	tg_admin_want(context->ledger, admin, TG_ON_DISABLE, true, context->now);
	admin->stored.forced |= context->order->force;
	take_note(context, &admin->stored.disable_note);
	return answer(context, true, "the link is disabled already, and stays so until released");
}

/* The guards are asked first, and then routing. */
static enum tg_hold objection_to(const struct tg_ledger *ledger, const struct tg_order *order,
				 const struct tg_cable *cable, tg_time now)
{
	const bool overridden = order->force && tg_hold_is_doubt(order->objection);
	uint8_t side = tg_cable_side(cable, order->port);

	if (order->kind == TG_ORDER_DRAIN)
		return tg_guards_mode(ledger, TG_BY_OPERATOR) ?: order->objection;
	if (tg_cable_seen(cable) == TG_OFF)
		return TG_HOLD_NONE;
	return tg_guards_check(ledger, cable, TG_BY_OPERATOR, now, &side) ?:
		       overridden					  ? TG_HOLD_NONE :
									    order->objection;
}

static bool disable(const struct order_context *context)
{
	const struct tg_order *order = context->order;
	char reason[2 * TG_REASON_SIZE];
	enum tg_hold hold;

	if (tg_cable_seen(context->cable) == TG_OFF)
		return disable_again(context);
	give_reason(order, reason);
	hold = objection_to(context->ledger, context->order, context->cable, context->now) ?:
		       tg_admin_disable(context->ledger, context->cable, context->side, reason,
					true, context->now);
	if (hold)
		return answer(context, false, tg_hold_text(hold));
	context->cable->admin->stored.forced = order->force;
	take_note(context, &context->cable->admin->stored.disable_note);
	tg_ledger_get_meter(context->ledger, order->port);
	return answer(context, true, "disabling the link");
}

static bool drain(const struct order_context *context)
{
	const enum tg_hold hold =
		objection_to(context->ledger, context->order, context->cable, context->now);
	struct tg_admin *admin = hold ? NULL :
					tg_ledger_get_admin(context->ledger, context->cable,
							    context->side, MOST_ORDERED);

	if (!admin)
		return answer(context, false, tg_hold_text(hold ?: TG_HOLD_NO_ROOM));
	if (tg_cable_is_in_use(context->cable)) {
		admin->subject = admin->stored.side = context->side;
		admin->failure = NULL;
		*admin->stored.reason = '\0';
	}
	tg_admin_change(context->ledger, admin, TG_ON_DRAIN);
	take_note(context, &admin->stored.drain_note);
	note_change(context, admin);
	tg_ledger_get_meter(context->ledger, context->cable->ends[context->side].id);
	return answer(context, true, "draining the link");
}

static void ask_for_proof(const struct order_context *context, struct tg_admin *admin)
{
	if (context->order->force)
		tg_admin_change(context->ledger, admin, TG_ON_PROVEN);
	else
		tg_admin_ask_proof(context->ledger, admin, context->order->duration);
}

/* For a link that is on. It may pass or fail at once. */
static void prove(const struct order_context *context, struct tg_admin *admin)
{
	admin->finding = admin->failure = NULL;
	*admin->stored.reason = '\0';
	tg_admin_reset_runs(context->ledger, context->cable, context->now);
	ask_for_proof(context, admin);
	note_change(context, admin);
}

/* Returns whether there was a drain to end, or a proof to begin again. */
static bool end_drain(const struct order_context *context)
{
	struct tg_admin *admin = context->cable->admin;

	if (!admin || (!admin->stored.drained && admin->state != TG_ADMIN_PROVING))
		return false;
	tg_admin_change(context->ledger, admin, TG_ON_END_DRAIN);
	admin->stored.drain_note = (struct tg_note){ 0 };
	admin->routes.outcome.settled = false;
	if (tg_cable_is_in_use(context->cable))
		prove(context, admin);
	return true;
}

static bool check(const struct order_context *context)
{
	struct tg_admin *admin =
		tg_ledger_get_admin(context->ledger, context->cable, context->side, MOST_ORDERED);

	if (!admin)
		return answer(context, false, tg_hold_text(TG_HOLD_NO_ROOM));
	prove(context, admin);
	tg_ledger_get_meter(context->ledger, context->order->port);
	return answer(context, admin->stored.proving,
		      admin->stored.proving ? "checking the link" : "the port has no known cable");
}

/* Another SM, or ibportstate, may have disabled either end. Only a switch's can be reached then. */
static bool search(const struct order_context *context)
{
	const struct tg_end *ends = context->cable->ends;
	const unsigned int side = context->side;
	const bool here = ends[side].type == TG_NODE_SWITCH,
		   there = ends[!side].type == TG_NODE_SWITCH;
	struct tg_admin *admin;

	tg_admin_reset_runs(context->ledger, context->cable, context->now);
	if (!ends[side].id.number || (ends[0].type == TG_NODE_HOST && ends[1].type == TG_NODE_HOST))
		return answer(context, true,
			      "the link is not disabled; its traps are counted from zero again");
	if (!here && !there)
		return answer(context, false, "neither end of the link can be reached");
	admin = tg_ledger_get_admin(context->ledger, context->cable, side, TG_MOST_ADMINS);
	if (!admin)
		return answer(context, false, tg_hold_text(TG_HOLD_NO_ROOM));
	admin->subject = side;
	tg_admin_search(context->ledger, admin, TG_ON_SEARCH, here ? side : !side, here + there);
	return answer(context, true,
		      "the link is not listed as disabled, so its ports are being read");
}

static bool release(const struct order_context *context)
{
	struct tg_ledger *ledger = context->ledger;
	const enum tg_hold hold = tg_guards_mode(ledger, TG_BY_OPERATOR);
	struct tg_admin *admin = context->cable->admin;
	bool gone;

	if (hold)
		return answer(context, false, tg_hold_text(hold));
	tg_proof_clear_counters(ledger, context->cable);
	if (end_drain(context) && tg_cable_is_in_use(context->cable))
		return answer(context, true, "the drain has ended");
	if (context->order->duration && tg_cable_is_in_use(context->cable))
		return check(context);
	if (tg_cable_is_in_use(context->cable) || tg_admin_is_reading(admin))
		return search(context);
	gone = !tg_reach_has(ledger->reach, tg_admin_target(admin)->id.guid);
	if (tg_admin_seen(admin) == TG_IN_USE) {
		tg_admin_close(ledger, admin, context->now);
		return answer(context, true,
			      "the link was not disabled yet, and the disable is cancelled");
	}
	if (gone && context->order->forget) {
		/* An earlier release has asked for a proof, and no link will come to give it. */
		tg_admin_change(ledger, admin, TG_ON_PROVEN);
		tg_admin_close(ledger, admin, context->now);
		return answer(context, true,
			      "the disabled port has left the subnet, and its record is deleted");
	}
	tg_admin_want(ledger, admin, TG_ON_RELEASE, true, context->now);
	ask_for_proof(context, admin);
	return answer(
		context, true,
		gone ? "the disabled port has left the subnet; it will be enabled on its return" :
		       "enabling the link");
}

static bool mute(const struct order_context *context)
{
	const struct tg_order *order = context->order;
	struct tg_admin *admin =
		tg_ledger_get_admin(context->ledger, context->cable, context->side, MOST_ORDERED);

	if (!admin && order->duration)
		return answer(context, false, tg_hold_text(TG_HOLD_NO_ROOM));
	if (admin) {
		admin->stored.muted_until =
			order->duration ? tg_after(context->now, order->duration) : 0;
		admin->stored.mute_note = (struct tg_note){ 0 };
		take_note(context, &admin->stored.mute_note);
		note_change(context, admin);
		tg_ledger_get_meter(context->ledger, order->port);
	}
	if (!order->duration)
		return answer(context, true, "its traps are reported again");
	g_snprintf(context->outcome, TG_DETAIL_SIZE, "no Reports for %s", order->duration_text);
	return true;
}

static bool take_as_expected(const struct order_context *context)
{
	const struct tg_known_cable *known = tg_expected_at_ends(context->ledger, context->cable);
	const enum tg_presence presence = known ? known->presence : TG_UNSEEN;

	if (!context->ledger->judging.compared)
		return answer(context, false,
			      "the SM has not finished its first sweep; try again shortly");
	if (known && known->held)
		return answer(
			context, false,
			"the link is disabled, or is kept in Init because it flaps; release it first");
	if (known && known->spec.planned &&
	    (presence != TG_PRESENT ||
	     (known->training.width &&
	      tg_training_gigabits(known->training) < known->spec.planned_gigabits)))
		return answer(context, false,
			      "the plan has this cable; change the plan, and run trapguard reload");
	if (!tg_expected_accept(context->ledger, context->cable, context->now))
		return answer(context, true, "the cable is as expected already");
	return answer(context, true,
		      presence == TG_PRESENT ? "this width and speed are expected from now on" :
		      presence == TG_MOVED   ? "this cabling is expected from now on" :
					       "the cable is no longer expected");
}

static struct order_context begin(struct tg_ledger *ledger, const struct tg_order *order,
				  struct tg_port_id port, tg_time now, char *outcome)
{
	struct tg_port_snapshot snapshot;
	struct tg_cable *cable;

	tg_ledger_look(ledger, port, &snapshot);
	tg_expected_complete(ledger, &snapshot);
	cable = tg_cabling_track(ledger, &snapshot, now);
	return (struct order_context){ ledger, order,  cable, tg_cable_side(cable, port),
				       now,    outcome };
}

static void sign(struct tg_event *event, const struct tg_order *order)
{
	event->ordered = true;
	event->uid = order->uid;
}

static bool conclude(const struct order_context *context, bool done)
{
	static const enum tg_event_kind kinds[] = {
		[TG_ORDER_DISABLE] = TG_EVENT_DISABLE, [TG_ORDER_DRAIN] = TG_EVENT_DRAIN,
		[TG_ORDER_RELEASE] = TG_EVENT_RELEASE, [TG_ORDER_MUTE] = TG_EVENT_MUTE,
		[TG_ORDER_ACCEPT] = TG_EVENT_ACCEPT,
	};
	const struct tg_order *order = context->order;
	const char *warning = done ? order->warning : NULL;
	struct tg_event *event = tg_ledger_say(
		context->ledger, kinds[order->kind], context->cable, context->side, context->now,
		"%s%s%s%s%s%s%s", done ? "" : "refused: ", context->outcome,
		done && order->force ? ", by force" : "", order->note ? "; " : "",
		order->note ?: "", warning ? "; " : "", warning ?: "");

	sign(event, order);
	event->refused = !done;
	tg_ledger_drop_if_unused(context->ledger, context->cable);
	return done;
}

/* Either all the links are drained, or none. */
static const char *check_whole(struct tg_ledger *ledger, const struct tg_order *order,
			       const struct tg_link_list *links)
{
	enum tg_hold hold = tg_guards_mode(ledger, TG_BY_OPERATOR) ?: order->objection;

	if (!hold && order->kind == TG_ORDER_DRAIN &&
	    ledger->admins.used + links->count > MOST_ORDERED)
		hold = TG_HOLD_NO_ROOM;
	if (!ledger->reach)
		return NOT_MASTER;
	return hold ? tg_hold_text(hold) : NULL;
}

static bool end_drain_of_switch(const struct order_context *context)
{
	if (context->cable->admin && context->cable->admin->stored.drained)
		tg_proof_clear_counters(context->ledger, context->cable);
	if (!end_drain(context))
		return false;
	note_change(context, context->cable->admin);
	sign(tg_ledger_say(context->ledger, TG_EVENT_RELEASE, context->cable, context->side,
			   context->now, "the drain of its switch has ended"),
	     context->order);
	return true;
}

void tg_ledger_list_links(const struct tg_ledger *ledger, const struct tg_order *order,
			  struct tg_link_list *links)
{
	tg_ledger_look(ledger, order->port, links->list);
	links->count = !order->whole;
	for (unsigned int number = 1; order->whole && number < UINT8_MAX; number++) {
		tg_ledger_look(ledger, (struct tg_port_id){ order->port.guid, number },
			       &links->list[links->count]);
		tg_expected_complete(ledger, &links->list[links->count]);
		links->count += links->list[links->count].peer.type == TG_NODE_SWITCH;
	}
}

static bool order_switch(struct tg_ledger *ledger, const struct tg_order *order, tg_time now,
			 char *outcome)
{
	const bool draining = order->kind == TG_ORDER_DRAIN;
	struct order_context context;
	struct tg_link_list links;
	unsigned int count = 0;
	const char *refusal;

	tg_ledger_list_links(ledger, order, &links);
	refusal = check_whole(ledger, order, &links);
	for (unsigned int i = 0; !refusal && i < links.count; i++) {
		context = begin(ledger, order, links.list[i].port.id, now, outcome);
		count += draining ? drain(&context) : end_drain_of_switch(&context);
		tg_ledger_drop_if_unused(ledger, context.cable);
	}
	context = begin(ledger, order, order->port, now, outcome);
	if (refusal || !count)
		return conclude(&context,
				answer(&context, false, refusal ?: "none of its links is drained"));
	g_snprintf(outcome, TG_DETAIL_SIZE, "%s %u links",
		   draining ? "draining" : "the drain has ended on", count);
	return conclude(&context, true);
}

bool tg_ledger_order(struct tg_ledger *ledger, const struct tg_order *order, tg_time now,
		     char outcome[TG_DETAIL_SIZE])
{
	static bool (*const runs[])(const struct order_context *context) = {
		[TG_ORDER_DISABLE] = disable,	      [TG_ORDER_DRAIN] = drain,
		[TG_ORDER_RELEASE] = release,	      [TG_ORDER_MUTE] = mute,
		[TG_ORDER_ACCEPT] = take_as_expected,
	};
	struct order_context context;

	if (order->whole)
		return order_switch(ledger, order, now, outcome);
	context = begin(ledger, order, order->port, now, outcome);
	return conclude(&context, ledger->reach || order->kind == TG_ORDER_MUTE ?
					  runs[order->kind](&context) :
					  answer(&context, false, NOT_MASTER));
}

const char *tg_ledger_check_order(const struct tg_ledger *ledger, const struct tg_order *order,
				  tg_time now)
{
	struct tg_port_snapshot snapshot;
	struct tg_cable cable;
	enum tg_hold hold;

	if (!ledger->reach)
		return NOT_MASTER;
	tg_ledger_look(ledger, order->port, &snapshot);
	cable = tg_cable_as_seen(tg_cabling_has_moved(ledger, &snapshot) ?
					 NULL :
					 tg_ledger_find_cable(ledger, order->port),
				 &snapshot);
	hold = objection_to(ledger, order, &cable, now);
	return hold ? tg_hold_text(hold) : NULL;
}

enum tg_order_progress tg_ledger_order_progress(const struct tg_ledger *ledger,
						const struct tg_order *order,
						char outcome[TG_DETAIL_SIZE])
{
	const struct tg_cable *cable = tg_ledger_find_cable(ledger, order->port);
	const bool about_ports = order->kind == TG_ORDER_DISABLE || order->kind == TG_ORDER_RELEASE;
	const struct tg_admin *admin = cable && about_ports ? cable->admin : NULL;

	/* The client waits for a proof, but must be able to tell for how long. */
	if (admin && (tg_admin_is_reading(admin) ||
		      (admin->state == TG_ADMIN_PROVING && !admin->proof.until) ||
		      (admin->state == TG_ADMIN_VERIFYING && !admin->attempts)))
		return TG_ORDER_OPEN;
	if (admin && admin->failure && tg_cable_is_in_use(cable)) {
		g_strlcpy(outcome, admin->failure, TG_DETAIL_SIZE);
		return TG_ORDER_REFUSED;
	}
	if (admin && admin->finding)
		g_strlcpy(outcome, admin->finding, TG_DETAIL_SIZE);
	/* A reading may have changed what is wanted. Other cables' changes are not waited for. */
	return ledger->stored < MAX(order->revision, admin ? admin->revision : 0) ? TG_ORDER_OPEN :
										    TG_ORDER_TAKEN;
}
