// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Shows the core the PortInfo that OpenSM reads or sets, before OpenSM acts on it. */
#include "plugin/hooks/hooks.h"

#include "plugin/osm/subnet.h"
#include "service/clock.h"

/* OpenSM is about to give the switch its LID again, and then nothing would show the reset. */
static bool shows_reset(const osm_madw_t *madw)
{
	const ib_smp_t *smp = osm_madw_get_smp_ptr(madw);

	return !madw->context.pi_context.set_method && !ib_smp_get_status(smp) &&
	       !(uint8_t)cl_ntoh32(smp->attr_mod) &&
	       tg_port_info_is_unconfigured((const struct tg_port_info *)smp->data);
}

/* False unless a switch's port is in another state than OpenSM has it in, or a host has no LID. */
static bool read_change(osm_opensm_t *osm, const osm_madw_t *madw, struct tg_port_reading *reading)
{
	const osm_pi_context_t *context = &madw->context.pi_context;
	const ib_smp_t *smp = osm_madw_get_smp_ptr(madw);
	const struct tg_port_info *info = (const struct tg_port_info *)smp->data;
	const osm_physp_t *physp;
	bool of_switch;

	*reading = (struct tg_port_reading){ .at = { cl_ntoh64(context->port_guid),
						     (uint8_t)cl_ntoh32(smp->attr_mod) },
					     .when = tg_now(),
					     .port_state = tg_port_info_state(info),
					     .disabled = tg_port_info_is_disabled(info),
					     .set = context->set_method };
	if (ib_smp_get_status(smp) || context->light_sweep || !reading->at.number ||
	    reading->port_state == TG_PORT_ARMED)
		return false;
	cl_plock_acquire(&osm->lock);
	physp = tg_osm_port(&osm->subn, reading->at);
	of_switch = physp && osm_node_get_type(physp->p_node) == IB_NODE_TYPE_SWITCH;
	reading->sm_state = tg_physp_state(physp);
	cl_plock_release(&osm->lock);
	if (of_switch || !physp)
		return of_switch && reading->port_state != reading->sm_state;
	*reading = (struct tg_port_reading){ reading->at, reading->when, .reset = true };
	return !context->set_method && tg_port_info_is_unconfigured(info);
}

static void receive_port_info(void *context, void *data)
{
	const osm_pi_context_t asked = ((const osm_madw_t *)data)->context.pi_context;
	struct tg_plugin *plugin = context;
	struct tg_port_reading reading;
	bool changed;

	if (shows_reset(data))
		tg_core_switch_reset(plugin->core, cl_ntoh64(asked.port_guid));
	changed = tg_core_wants_port_changes(plugin->core) &&
		  read_change(plugin->osm, data, &reading);
	tg_handler_call(&plugin->port_info, data);
	if (changed)
		tg_core_port_changed(plugin->core, &reading);
}

void tg_port_info_hook(struct tg_plugin *plugin)
{
	plugin->port_info =
		tg_handler_replace(plugin->osm->sm.pi_disp_h, receive_port_info, plugin);
}
