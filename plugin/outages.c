// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/outages.h"

#include "plugin/subnet.h"

struct tg_outage *tg_outages_find(struct tg_outages *outages, uint64_t guid, uint8_t port)
{
	for (struct tg_outage *each = outages->list; each < outages->list + outages->count; each++)
		if (tg_is_end(&each->cable.end, guid, port) ||
		    tg_is_end(&each->cable.peer, guid, port))
			return each;
	return NULL;
}

struct tg_outage *tg_outages_add(struct tg_outages *outages, const struct tg_cable *cable)
{
	struct tg_outage *outage = tg_outages_find(outages, cable->end.guid, cable->end.port);
	const uint8_t relapses = outage ? outage->relapses : 0;

	if (!outage && outages->count == TG_MAX_OUTAGES)
		return NULL;
	if (!outage)
		outage = &outages->list[outages->count++];
	*outage = (struct tg_outage){ .cable = *cable, .relapses = relapses };
	return outage;
}

void tg_outages_remove(struct tg_outages *outages, struct tg_outage *outage)
{
	*outage = outages->list[--outages->count];
}

osm_physp_t *tg_outage_port(const struct tg_outage *outage, osm_subn_t *subnet)
{
	return tg_subnet_port(subnet, tg_outage_target(outage)->guid,
			      tg_outage_target(outage)->port);
}

void tg_outages_cable(struct tg_outages *outages, osm_subn_t *subnet,
		      const struct tg_source *source, struct tg_cable *cable)
{
	const struct tg_outage *outage = tg_outages_find(outages, source->guid, source->port);

	if (!outage || outage->phase < TG_OUTAGE_DISABLING) {
		tg_subnet_cable(subnet, source, cable);
		return;
	}
	*cable = outage->cable;
	if (!tg_is_end(&cable->end, source->guid, source->port))
		*cable = (struct tg_cable){ outage->cable.peer, outage->cable.end };
	tg_subnet_refresh(subnet, &cable->end);
	tg_subnet_refresh(subnet, &cable->peer);
}
