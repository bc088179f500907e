// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * A known port that leads to another known node than it should. The cause is on the link that is
 * there.
 */
#include "cable/detect/detector.h"
#include "cable/health.h"
#include "cable/inventory.h"
#include "fabric/labels.h"
#include "fabric/names.h"

struct plug {
	char name[TG_NAME_SIZE];
	uint64_t guid;
	struct tg_label_text number;
};

/* A label takes its room in the evidence from the name. */
static struct plug plug_at(const struct tg_known_end *end, size_t room)
{
	const struct tg_port port = tg_known_port(end);
	struct plug plug = { .guid = port.id.guid, .number = tg_numbered_label(&port) };

	tg_short_name(plug.name, port.name);
	plug.name[room - strlen(strchrnul(plug.number.str, ' '))] = '\0';
	return plug;
}

/* The cable whose far end has changed places with this one's, with `at` set to that end; or NULL.
 */
static const struct tg_known_cable *swapped_with(const struct tg_ledger *ledger,
						 const struct tg_known_cable *known,
						 unsigned int side, unsigned int *at)
{
	const struct tg_port_id found = known->ends[side].found;
	const struct tg_known_cable *other = tg_inventory_cable(&ledger->inventory, found);

	if (!other || other == known)
		return NULL;
	*at = tg_known_side(other, found);
	return tg_same_port(other->ends[!*at].found, known->spec.ends[!side]) ? other : NULL;
}

static int order_of(const struct tg_known_end *end, const struct tg_known_end *other)
{
	return strcmp(end->node->node.port.name, other->node->node.port.name) ?:
		       end->number - other->number;
}

/*
 * Exchanging either pair of plugs mends a swap. The pair at one node is less work, and else that at
 * switches. Both links of the swap must tell the same, so a tie goes by the names.
 */
static void describe_swap(const struct tg_known_end *pairs[2][2], char evidence[TG_EVIDENCE_SIZE])
{
	int merits[2];
	unsigned int best;
	struct plug first, second;

	for (unsigned int i = 0; i < 2; i++) {
		const struct tg_known_end *one = pairs[i][0], *other = pairs[i][1];
		const bool ordered = order_of(one, other) < 0;

		merits[i] = 4 * (one->node == other->node) + tg_known_is_switch(one->node) +
			    tg_known_is_switch(other->node);
		pairs[i][0] = ordered ? one : other;
		pairs[i][1] = ordered ? other : one;
	}
	best = (merits[1] - merits[0] ?: order_of(pairs[0][0], pairs[1][0])) > 0;
	first = plug_at(pairs[best][0], pairs[best][0]->node == pairs[best][1]->node ? 40 : 26);
	second = plug_at(pairs[best][1], 26);
	if (first.guid == second.guid)
		g_snprintf(evidence, TG_EVIDENCE_SIZE,
			   TG_SWAP_TEXT "the plugs in ports %s and %s of \"%s\"", first.number.str,
			   second.number.str, first.name);
	else
		g_snprintf(evidence, TG_EVIDENCE_SIZE,
			   TG_SWAP_TEXT "\"%s\" port %s and \"%s\" port %s", first.name,
			   first.number.str, second.name, second.number.str);
}

static void describe(const struct tg_ledger *ledger, const struct tg_known_cable *known,
		     unsigned int side, char evidence[TG_EVIDENCE_SIZE])
{
	const struct plug port = plug_at(&known->ends[side], 28),
			  expected = plug_at(&known->ends[!side], 28);
	unsigned int at = 0;
	const struct tg_known_cable *other = swapped_with(ledger, known, side, &at);

	if (other)
		describe_swap(
			(const struct tg_known_end *[2][2]){
				{ &known->ends[side], &other->ends[!at] },
				{ &known->ends[!side], &other->ends[at] } },
			evidence);
	else
		g_snprintf(evidence, TG_EVIDENCE_SIZE,
			   "\"%s\" port %s should lead to \"%s\" port %s", port.name,
			   port.number.str, expected.name, expected.number.str);
}

static void raise_at(struct tg_ledger *ledger, const struct tg_known_cable *known,
		     unsigned int side, tg_time now)
{
	const struct tg_known_end *end = &known->ends[side];
	const struct tg_known_node *node = tg_inventory_node(&ledger->inventory, end->found.guid);
	const struct tg_port port = tg_known_port(end);
	struct tg_port peer = node ? node->node.port : (struct tg_port){ 0 };
	char evidence[TG_EVIDENCE_SIZE];
	struct tg_health *health;

	peer.id = end->found;
	health = tg_expected_health(ledger, &port, &peer, TG_MOST_HEALTHS, now);
	/* Both of the link's ports may be known, and the evidence is to stay that of one. */
	if (!health || (tg_cable_has(health->cable, TG_CAUSE_MISWIRED) &&
			tg_cable_side(health->cable, port.id) != health->subject))
		return;
	describe(ledger, known, side, evidence);
	tg_health_raise(ledger, health, TG_CAUSE_MISWIRED, now, "%s", evidence);
}

static void inspect(struct tg_ledger *ledger, struct tg_known_cable *known, tg_time now)
{
	for (unsigned int side = 0; side < 2 && known->presence == TG_MOVED; side++)
		if (known->ends[side].found.guid)
			raise_at(ledger, known, side, now);
}

static void review(struct tg_ledger *ledger, struct tg_health *health, tg_time now)
{
	const struct tg_end *ends = health->cable->ends;

	for (unsigned int side = 0; side < 2; side++) {
		const struct tg_known_cable *known =
			tg_inventory_cable(&ledger->inventory, ends[side].id);

		if (known && tg_same_port(known->ends[tg_known_side(known, ends[side].id)].found,
					  ends[!side].id))
			return;
	}
	/* A link that we have switched off is still plugged in as it was. */
	if (tg_expected_find(ledger, health->cable))
		tg_health_end(ledger, health, TG_CAUSE_MISWIRED, "it is expected so now", now);
	else if (tg_cable_seen(health->cable) != TG_OFF)
		tg_health_end(ledger, health, TG_CAUSE_MISWIRED, NULL, now);
}

const struct tg_detector tg_detect_miswired = { .inspect = inspect, .review = review };
