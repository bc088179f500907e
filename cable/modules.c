// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/modules.h"

#include "cable/inventory.h"

static bool is_at(const struct tg_serial *serial, const struct tg_known_cable *known)
{
	return tg_same_port(serial->at, known->spec.ends[0]) ||
	       tg_same_port(serial->at, known->spec.ends[1]);
}

/* The one that was last read at that port, or NULL. */
static struct tg_serial *plugged_at(const struct tg_inventory *inventory, struct tg_port_id port)
{
	for (uint32_t i = 0; i < inventory->serial_count; i++)
		if (!inventory->serials[i].removed && tg_same_port(inventory->serials[i].at, port))
			return &inventory->serials[i];
	return NULL;
}

enum tg_module_need tg_modules_take_need(const struct tg_ledger *ledger,
					 struct tg_known_cable *known)
{
	const enum tg_module_need need = known->modules;

	known->modules = TG_MODULES_KNOWN;
	if (need == TG_MODULES_MAY_BE_NEW && !plugged_at(&ledger->inventory, known->spec.ends[0]) &&
	    !plugged_at(&ledger->inventory, known->spec.ends[1]))
		return TG_MODULES_KNOWN;
	return ledger->rules.poll_interval ? need : TG_MODULES_KNOWN;
}

/* Both plugs of a cable may have its number, and it is told of once. */
static void replace(struct tg_ledger *ledger, const struct tg_known_cable *known,
		    const struct tg_cable *cable, unsigned int side, const struct tg_serial *old,
		    const struct tg_module *module, tg_time now)
{
	struct tg_inventory *inventory = &ledger->inventory;

	tg_ledger_say(ledger, TG_EVENT_REPLACED, cable, side, now,
		      "%s %s, serial number %s, has taken the place of %s", module->vendor,
		      module->part, module->serial, old->number);
	for (struct tg_serial *each = inventory->serials;
	     each < inventory->serials + inventory->serial_count; each++)
		each->removed |= is_at(each, known) && !strcmp(each->number, old->number);
	inventory->version++;
}

/* Returns the last place where it went bad, if that is at another cable; and whether it is known
 * here. */
static const struct tg_serial *find_past(struct tg_inventory *inventory,
					 const struct tg_known_cable *known, const char *number,
					 bool *here)
{
	const struct tg_serial *past = NULL;

	for (struct tg_serial *each = inventory->serials;
	     each < inventory->serials + inventory->serial_count; each++) {
		if (strcmp(each->number, number))
			continue;
		*here |= is_at(each, known) && !each->removed;
		each->removed |= !is_at(each, known);
		past = is_at(each, known) ? past : each;
	}
	return past;
}

static void record(struct tg_ledger *ledger, const struct tg_known_cable *known,
		   const struct tg_cable *cable, unsigned int side,
		   const struct tg_figures *figures, tg_time now)
{
	const struct tg_module *module = &figures->module;
	const char *reason = tg_link_down_reason(figures->own_reason);
	struct tg_serial serial = { .at = cable->ends[side].id };
	bool here = false;
	const struct tg_serial *past = find_past(&ledger->inventory, known, module->serial, &here);
	const struct tg_known_node *node =
		past ? tg_inventory_node(&ledger->inventory, past->at.guid) : NULL;

	if (!here && past)
		tg_ledger_say(ledger, TG_EVENT_RECOGNISED, cable, side, now,
			      "%s %s, serial number %s, has gone bad before, at \"%s\" port %u",
			      module->vendor, module->part, module->serial,
			      node ? node->node.port.name : "a node that has left",
			      past->at.number);
	else if (!here)
		tg_ledger_say(ledger, TG_EVENT_IDENTIFIED, cable, side, now,
			      "%s %s, serial number %s%s%s", module->vendor, module->part,
			      module->serial, reason ? "; its link last went down for " : "",
			      reason ?: "");
	memcpy(serial.number, module->serial, sizeof(serial.number));
	tg_inventory_add_serial(&ledger->inventory, &serial);
}

void tg_modules_observe(struct tg_ledger *ledger, const struct tg_known_cable *known,
			unsigned int side, enum tg_module_need need,
			const struct tg_figures *figures, tg_time now)
{
	const char *number = figures->module.serial;
	const struct tg_serial *old =
		*number ? plugged_at(&ledger->inventory, known->spec.ends[side]) : NULL;
	const bool is_new = old && strcmp(old->number, number);
	const struct tg_health *health =
		is_new || (*number && need == TG_MODULES_ARE_SUSPECT) ?
			tg_known_health(ledger, known, side, TG_MOST_HEALTHS, now) :
			NULL;

	if (!health)
		return;
	if (is_new)
		replace(ledger, known, health->cable,
			tg_cable_side(health->cable, known->spec.ends[side]), old, &figures->module,
			now);
	if (need == TG_MODULES_ARE_SUSPECT)
		record(ledger, known, health->cable,
		       tg_cable_side(health->cable, known->spec.ends[side]), figures, now);
	ledger->revision++;
}
