// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Whether the running OpenSM is the one that we were compiled for. */

#include <stdio.h>
#include <syslog.h>

#include "plugin/osm/vendor.h"

#define REFUSAL "trapguard: not started, OpenSM is left as it is: %s\n"

/* OpenSM's parts point at each other, so a shifted field shows before any pointer is followed. */
static const char *misplaced_field(osm_opensm_t *osm)
{
	const struct {
		const void *found, *expected;
		const char *name;
	} links[] = {
		{ osm->subn.p_osm, osm, "subn.p_osm" },
		{ osm->sm.p_subn, &osm->subn, "sm.p_subn" },
		{ osm->sm.p_log, &osm->log, "sm.p_log" },
		{ osm->sm.p_lock, &osm->lock, "sm.p_lock" },
		{ osm->sm.p_disp, &osm->disp, "sm.p_disp" },
		{ osm->sm.p_vl15, &osm->vl15, "sm.p_vl15" },
		{ osm->sm.p_vendor, osm->p_vendor, "sm.p_vendor" },
		{ osm->sm.ucast_mgr.sm, &osm->sm, "sm.ucast_mgr.sm" },
		{ osm->sa.p_subn, &osm->subn, "sa.p_subn" },
		{ osm->sa.p_mad_pool, &osm->mad_pool, "sa.p_mad_pool" },
	};

	for (size_t i = 0; i < sizeof(links) / sizeof(*links); i++)
		if (links[i].found != links[i].expected)
			return links[i].name;
	return osm->p_vendor->p_log == &osm->log ? NULL : "p_vendor";
}

static const char *vendor_fault(osm_opensm_t *osm)
{
	const struct tg_vendor_tail *tail = tg_vendor_tail(osm->p_vendor);

	if (!tail || tail->mtbl.max <= 0 || !tail->mtbl.tbl)
		return "libosmvendor has a layout that this release of trapguard does not know";
	return NULL;
}

static bool handles(osm_opensm_t *osm, const cl_disp_reg_info_t *handler, cl_disp_msgid_t id)
{
	return handler && handler->msg_id == id && handler->p_disp == &osm->disp;
}

static const char *handler_fault(osm_opensm_t *osm)
{
	const cl_disp_reg_info_t *handler = osm->sm.trap_disp_h;

	if (!handles(osm, handler, OSM_MSG_MAD_NOTICE) ||
	    !handles(osm, osm->sm.pi_disp_h, OSM_MSG_MAD_PORT_INFO))
		return "the SM's handlers are not where they should be; rebuild trapguard for this OpenSM";
	if (handler->pfn_rcv_callback != osm_trap_rcv_process || handler->context != &osm->sm)
		return "a plugin has taken the trap handler already; is trapguard named twice?";
	return NULL;
}

bool tg_layout_check(osm_opensm_t *osm)
{
	const char *field = misplaced_field(osm);
	const char *fault;
	char text[160];

	if (field) {
		/* Not even the log can be trusted to be where we think it is. */
		snprintf(text, sizeof(text),
			 "%s is not where it should be; rebuild trapguard for this OpenSM", field);
		fprintf(stderr, REFUSAL, text);
		syslog(LOG_ERR, REFUSAL, text);
		return false;
	}
	fault = vendor_fault(osm) ?: handler_fault(osm);
	if (fault)
		osm_log(&osm->log, OSM_LOG_ERROR, REFUSAL, fault);
	return !fault;
}
