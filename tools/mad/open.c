// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/mad/open.h"

#include "build-config.h"

#include <endian.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "rmpp/umad/pkey.h"
#include "trap/registers.h"

#define QUIET_MS 50

static char *chosen_ca;
static int chosen_number;

static const GOptionEntry options[] = {
	TG_VALUE("ca", 'C', &chosen_ca, "Use this local adapter", "NAME"),
	{ "Ca", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &chosen_ca, NULL, NULL },
	{ "port", 'P', 0, G_OPTION_ARG_INT, &chosen_number, "Use this port of the adapter", "N" },
	{ "Port", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_INT, &chosen_number, NULL, NULL },
	{ 0 },
};

const struct tg_option_group tg_local_options = { "The local port:", options };

/* Either device of a multi-plane adapter stands for both. */
static void find_pair(struct tg_local *port)
{
	g_strlcpy(port->smi_ca, port->ca, sizeof(port->smi_ca));
	port->smi_number = port->number;
#ifdef HAVE_UMAD_GET_SMI_GSI_PAIR_BY_CA_NAME
	struct umad_ca_pair pair;

	if (port->simulated ||
	    umad_get_smi_gsi_pair_by_ca_name(port->ca, chosen_number, &pair, 0) ||
	    !*pair.smi_name || !*pair.gsi_name || strcmp(pair.smi_name, pair.gsi_name) == 0)
		return;
	g_strlcpy(port->ca, pair.gsi_name, sizeof(port->ca));
	g_strlcpy(port->smi_ca, pair.smi_name, sizeof(port->smi_ca));
	port->number = (int)pair.gsi_preferred_port;
	port->smi_number = (int)pair.smi_preferred_port;
#endif
}

static bool find(struct tg_local *port)
{
	umad_port_t found;
	bool ethernet;

	if (chosen_number < 0 || chosen_number >= UMAD_CA_MAX_PORTS || umad_init() < 0 ||
	    umad_get_port(chosen_ca, chosen_number, &found) < 0) {
		tg_note("no InfiniBand port%s%s; ibstat lists the ports, which need the module ib_umad",
			chosen_number ? tg_text(" %d", chosen_number).str : "",
			chosen_ca ? tg_text(" on adapter '%s'", chosen_ca).str : "");
		return false;
	}
	g_strlcpy(port->ca, found.ca_name, sizeof(port->ca));
	port->number = found.portnum;
	port->simulated = g_str_has_prefix(port->ca, "ibsim");
	ethernet = strcmp(found.link_layer, "Ethernet") == 0;
	umad_release_port(&found);
	find_pair(port);
	if (ethernet)
		tg_note("%s port %d is Ethernet; choose another with -C and -P", port->ca,
			port->number);
	return !ethernet;
}

static bool add_agent(struct tg_local *port, enum tg_agent agent, uint8_t class, bool reports)
{
	long methods[16 / sizeof(long)] = { 1L << UMAD_METHOD_REPORT };
	int version = tg_mad_new(class, 0, 0).hdr.class_version;

	/* The kernel is to put a listener's tables together, and acknowledge them. */
	port->agents[agent] =
		umad_register(tg_local_fd(port, agent), class, version,
			      reports ? UMAD_RMPP_VERSION : 0, reports ? methods : NULL);
	if (port->agents[agent] >= 0)
		return true;
	/* Linux gives a method to one agent a port. Its own SA client takes none. */
	if (reports)
		tg_note("cannot receive Reports on %s port %d; does another listener run there?",
			port->ca, port->number);
	else if (agent == TG_AGENT_SMP || agent == TG_AGENT_DIRECTED)
		tg_note("%s port %d may send no SMPs, as on a virtual function; use a physical port",
			port->ca, port->number);
	else
		tg_note("cannot use management class 0x%02x on %s port %d", class, port->ca,
			port->number);
	return false;
}

/* A virtual function has no QP0, so SMPs are left alone where they are not needed. */
static bool add_agents(struct tg_local *port)
{
	const bool queries = port->user.queries_nodes;

	if (!add_agent(port, TG_AGENT_SA, UMAD_CLASS_SUBN_ADM, port->user.on_report))
		return false;
	if ((port->user.sends_traps || queries || port->simulated) &&
	    !add_agent(port, TG_AGENT_SMP, UMAD_CLASS_SUBN_LID_ROUTED, false))
		return false;
	if ((queries || port->simulated) &&
	    !add_agent(port, TG_AGENT_DIRECTED, UMAD_CLASS_SUBN_DIRECTED_ROUTE, false))
		return false;
	if (queries && !(add_agent(port, TG_AGENT_PERFORMANCE, UMAD_CLASS_PERF_MGMT, false) &&
			 add_agent(port, TG_AGENT_VENDOR, TG_VENDOR_CLASS, false)))
		return false;
	return !port->simulated || !port->user.on_report || tg_sim_claim(port);
}

bool tg_local_listen(struct tg_local *port)
{
	const int before = port->agents[TG_AGENT_SA];

	if (add_agent(port, TG_AGENT_SA, UMAD_CLASS_SUBN_ADM, true))
		return !port->simulated || tg_sim_claim(port);
	port->agents[TG_AGENT_SA] = before;
	return false;
}

static int open_device(const char *ca, int number)
{
	const int fd = umad_open_port(ca, number);

	if (fd < 0)
		tg_note("cannot open %s port %d: %s; it takes access to /dev/infiniband/umad*", ca,
			number, g_strerror(errno));
	return fd;
}

bool tg_local_open(struct tg_local *port, const struct tg_local_user *user)
{
	*port = (struct tg_local){ .user = *user, .issm_fd = -1, .next_tid = g_random_int() };
	/* With this, MADs could arrive before their class is registered, which crashes umad2sim. */
	unsetenv("SIM_SET_ISSM");
	if (!find(port))
		return false;
	port->fd = port->smi_fd = open_device(port->ca, port->number);
	if (port->fd < 0)
		return false;
	if ((user->sends_traps || user->queries_nodes) && strcmp(port->smi_ca, port->ca))
		port->smi_fd = open_device(port->smi_ca, port->smi_number);
	if (port->smi_fd >= 0 && add_agents(port))
		return true;
	tg_local_close(port);
	return false;
}

void tg_local_close(struct tg_local *port)
{
	while (port->requests.length)
		g_free(g_queue_pop_head(&port->requests));
	if (port->smi_fd >= 0 && port->smi_fd != port->fd)
		umad_close_port(port->smi_fd);
	if (!port->simulated) {
		umad_close_port(port->fd);
		return;
	}
	/* umad2sim crashes on a MAD for a closed port, and hangs on one that comes during exit. */
	port->user = (struct tg_local_user){ 0 };
	if (port->issm_fd >= 0)
		close(port->issm_fd);
	while (!port->broken && umad_poll(port->fd, QUIET_MS) == 0)
		tg_local_wait(port, 0);
}

/* From sysfs, since an SMP to a port that an M_Key protects would count as a violation. */
static bool read_state(const struct tg_local *port, struct tg_local_state *state)
{
	umad_port_t info;

	if (umad_get_port(port->ca, port->number, &info) < 0)
		return false;
	*state = (struct tg_local_state){
		.gid = { be64toh(info.gid_prefix), be64toh(info.port_guid) },
		.lid = info.base_lid,
		.sm_lid = info.sm_lid,
		.sm_sl = info.sm_sl,
		.pkey_index = tg_default_pkey_index(&info),
	};
	umad_release_port(&info);
	return true;
}

static bool is_unicast(uint16_t lid)
{
	return lid >= 1 && lid <= TG_LAST_UNICAST_LID;
}

bool tg_local_refresh(struct tg_local *port)
{
	struct tg_local_state state;

	if (!read_state(port, &state) || (port->simulated && !tg_sim_read_state(port, &state)))
		return false;
	port->state = state;
	return is_unicast(state.lid) && is_unicast(state.sm_lid);
}
