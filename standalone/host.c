// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "standalone/host.h"

#include "service/clock.h"
#include "trap/wire.h"
#include "mad/sequencer.h"

#define MAD_RETRIES 3
#define AT_SM_LID 18 /* in PortInfo */
#define KEY_ADVICE "if the fabric has M_Keys, give --keys or --m-key-file"

static tg_time now(G_GNUC_UNUSED void *host)
{
	return tg_now();
}

static struct tg_moment moment(G_GNUC_UNUSED void *host)
{
	return tg_moment_now();
}

/* To the core, whoever watches the cables is the master. */
static struct tg_sm_settings settings(void *context)
{
	const struct tg_standalone *host = context;

	return (struct tg_sm_settings){
		.state = TG_SM_MASTER,
		.rules = { .sweep_on_trap = true, .foreign = true, .cut_off = host->cut_off }
	};
}

static void write_line(void *context, const char *line)
{
	const struct tg_standalone *host = context;

	if (host->log)
		fprintf(host->log, "trapguard: %s\n", line);
}

static uint32_t next_tid(void *context)
{
	const struct tg_transport *transport = &((struct tg_standalone *)context)->transport;

	return transport->send ? transport->next_tid(transport->context) : 0;
}

static void lock(void *context, bool for_writing)
{
	struct tg_standalone *host = context;

	(for_writing ? pthread_rwlock_wrlock : pthread_rwlock_rdlock)(&host->lock);
}

static void unlock(void *host)
{
	pthread_rwlock_unlock(&((struct tg_standalone *)host)->lock);
}

static const struct tg_subnet *subnet_of(const void *host)
{
	return ((const struct tg_standalone *)host)->subnet;
}

static void look(void *host, struct tg_port_id id, struct tg_port_snapshot *snapshot)
{
	tg_subnet_snapshot(subnet_of(host), id, snapshot);
}

static struct tg_topology *copy_topology(void *host, enum tg_topology_extra extra)
{
	return tg_subnet_topology(subnet_of(host), extra != TG_NO_EXTRAS, extra == TG_WITH_CABLES);
}

static bool read_end(const struct tg_subnet *subnet, const struct tg_subnet_port *port,
		     struct tg_link_end *end)
{
	if (!port || !port->reading)
		return false;
	*end = (struct tg_link_end){ tg_subnet_id(port), .info = port->reading->info,
				     .extended_speeds = tg_subnet_end_port(port)->extended_speeds };
	memcpy(end->vendor_info, port->reading->vendor_info, sizeof(end->vendor_info));
	return tg_subnet_route(subnet, port, &end->route);
}

static bool read_link(void *host, struct tg_port_id of_node, struct tg_link_end ends[2])
{
	const struct tg_subnet *subnet = subnet_of(host);
	const struct tg_subnet_port *port = tg_subnet_find_of_node(subnet, of_node);

	return read_end(subnet, port, &ends[0]) && read_end(subnet, port->peer, &ends[1]);
}

static uint64_t m_key(void *host, uint64_t guid)
{
	return tg_keys_find(((const struct tg_standalone *)host)->keys, TG_M_KEY, guid);
}

static bool address(void *context, struct tg_mad *mad)
{
	const struct tg_standalone *host = context;
	const struct tg_subnet_port *port = g_hash_table_lookup(host->subnet->by_guid, &mad->guid);

	mad->lid = port ? port->lid : 0;
	if (mad->mad_class != TG_VENDOR_MAD)
		return mad->lid;
	mad->m_key = tg_keys_find(host->keys, TG_VS_KEY, mad->guid);
	return mad->lid && !(host->transport.simulated && port->has_sm); /* see tg_is_simulator() */
}

/* SwitchInfo is the SM's to set. */
static bool switch_info(G_GNUC_UNUSED void *host, G_GNUC_UNUSED uint64_t guid,
			G_GNUC_UNUSED uint8_t *wanted)
{
	return false;
}

static bool send(void *context, const struct tg_mad *mad, uint32_t tid)
{
	const struct tg_standalone *host = context;
	uint8_t bytes[TG_MAD_SIZE];

	if (!host->transport.send || (mad->method == TG_SET && !host->may_set))
		return false;
	tg_mad_encode(mad, tid, bytes);
	return host->transport.send(host->transport.context, bytes, mad->lid);
}

static void ask_for_sweep(void *host, G_GNUC_UNUSED enum tg_sweep sweep)
{
	((struct tg_standalone *)host)->discovery_wanted = true;
}

const struct tg_subnet_port *tg_standalone_find_lid(const struct tg_standalone *host, uint16_t lid)
{
	TG_EACH_SUBNET_NODE (host->subnet, node)
		for (unsigned int number = 0; lid && number <= node->last_port; number++)
			if (node->ports[number].lid == lid)
				return &node->ports[number];
	return NULL;
}

/* The SM is the one that our own port names. */
static void read_status(void *context, struct tg_status *status)
{
	struct tg_standalone *host = context;
	const struct tg_subnet_port *own, *sm;

	lock(host, false);
	own = host->subnet->origin;
	status->sm_state = TG_SM_MASTER;
	status->sm_lid =
		own && own->reading ? tg_get_be(own->reading->info.bytes + AT_SM_LID, 2) : 0;
	sm = tg_standalone_find_lid(host, status->sm_lid);
	status->sm_guid = sm ? sm->guid : 0;
	unlock(host);
	g_strlcpy(status->config_file, tg_core_backend(host->core)->config_file ?: "",
		  sizeof(status->config_file));
}

static void post_nothing(G_GNUC_UNUSED void *host, G_GNUC_UNUSED const struct tg_work *work)
{
}

static void drop_nothing(G_GNUC_UNUSED void *host)
{
}

static tg_time run_nothing(G_GNUC_UNUSED void *host)
{
	return TG_NEVER;
}

static void configure_nothing(G_GNUC_UNUSED void *host,
			      G_GNUC_UNUSED const struct tg_options *options)
{
}

static size_t list_nobody(G_GNUC_UNUSED void *host, G_GNUC_UNUSED uint32_t *cursor,
			  G_GNUC_UNUSED struct tg_subscriber_record *rows,
			  G_GNUC_UNUSED size_t room)
{
	return 0;
}

/* Subscribers are the SM's. */
static const struct tg_report_ops no_reports = { post_nothing, drop_nothing, run_nothing,
						 configure_nothing, list_nobody };

static const struct tg_sm_ops ops = {
	.now = now,
	.moment = moment,
	.settings = settings,
	.log = write_line,
	.next_tid = next_tid,
	.lock = lock,
	.unlock = unlock,
	.look = look,
	.topology = copy_topology,
	.link = read_link,
	.m_key = m_key,
	.address = address,
	.switch_info = switch_info,
	.send = send,
	.sweep = ask_for_sweep,
	.status = read_status,
	.reports = &no_reports,
};

bool tg_standalone_open(struct tg_standalone *host, struct tg_host terms)
{
	pthread_rwlock_init(&host->lock, NULL);
	host->subnet = tg_subnet_new();
	terms.ops = &ops;
	terms.sm = host;
	terms.mad_timeout = TG_MAD_TIMEOUT;
	terms.mad_retries = MAD_RETRIES;
	terms.link_window = TG_LINK_WINDOW;
	host->core = tg_core_new(&terms);
	return host->core;
}

void tg_standalone_close(struct tg_standalone *host)
{
	tg_core_free(g_steal_pointer(&host->core));
	tg_subnet_free(g_steal_pointer(&host->subnet));
}

void tg_standalone_begin_discovery(struct tg_standalone *host)
{
	host->discovery_wanted = false;
	host->discovery_begun = tg_now();
	tg_core_sweep_stage(host->core, TG_SWEEP_BEGUN, NULL);
}

static struct tg_warnings *warnings_of(const struct tg_standalone *host)
{
	return tg_core_backend(host->core)->warnings;
}

/* What was known stays, so that the loss of our own link is not taken for that of every other. */
void tg_standalone_fail_discovery(struct tg_standalone *host, const char *why)
{
	if (!atomic_exchange(&host->cut_off, true))
		tg_core_say(host->core, TG_EVENT_ERROR, TG_CUT_OFF_TEXT "%s", why);
	tg_warnings_raise(warnings_of(host), TG_WARNING_DISCOVERY, 0,
			  "look at this host's own link with ibstat; " KEY_ADVICE,
			  TG_CUT_OFF_TEXT "%s", why);
}

static void warn_of_silence(const struct tg_standalone *host)
{
	const struct tg_subnet_port *first = NULL;
	unsigned int count = 0;

	TG_EACH_SUBNET_NODE (host->subnet, node)
		TG_EACH_SUBNET_PORT (node, port)
			if (tg_subnet_leads_to_silence(port) && !count++)
				first = port;
	if (first)
		tg_warnings_raise(warnings_of(host), TG_WARNING_DISCOVERY, 0,
				  "try smpquery on that node; " KEY_ADVICE,
				  "%u %s to a node that does not answer, as at \"%s\" port %u",
				  count, count == 1 ? "link leads" : "links lead",
				  first->node->name, first->number);
	else
		tg_warnings_clear(warnings_of(host), TG_WARNING_DISCOVERY);
}

/* Returns whether the port has changed. A switch's port tells of its link, as in an SM's sweep. */
static bool tell_change(struct tg_standalone *host, const struct tg_subnet_port *port,
			const struct tg_subnet *before)
{
	const struct tg_subnet_port *old = tg_subnet_find(before, tg_subnet_id(port));
	const struct tg_port_reading reading = { tg_subnet_id(port), host->discovery_begun,
						 port->state,	     old ? old->state : 0,
						 port->disabled,     .set = true };

	if (!old || !port->state || port->state == old->state)
		return false;
	if (port->node->type == TG_NODE_SWITCH)
		tg_core_port_changed(host->core, &reading);
	return true;
}

bool tg_standalone_end_discovery(struct tg_standalone *host, struct tg_subnet *subnet)
{
	struct tg_subnet *before = host->subnet;
	bool changed = false;

	tg_subnet_remember(subnet, before);
	lock(host, true);
	host->subnet = subnet;
	unlock(host);
	TG_EACH_SUBNET_NODE (subnet, node)
		TG_EACH_SUBNET_PORT (node, port)
			changed |= tell_change(host, port, before);
	tg_subnet_free(before);
	if (atomic_exchange(&host->cut_off, false))
		tg_core_say(host->core, TG_EVENT_STARTED, "the fabric is within reach again");
	warn_of_silence(host);
	tg_core_sweep_stage(host->core, TG_SWEEP_DISCOVERED, NULL);
	tg_core_sweep_stage(host->core, TG_SWEEP_ENDED, NULL);
	return changed;
}
