// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/explain/readings.h"

#include <fcntl.h>
#include <infiniband/mad.h>
#include <string.h>
#include <unistd.h>

#include "tools/explain/capabilities.h"
#include "tools/mad/open.h"
#include "trap/port-info.h"
#include "tools/mad/registers.h"

#define TIMEOUT_MS 2000 /* libibmad keeps it itself, so it holds on ibsim too */
#define TRIES 2

struct reader {
	struct ibmad_port *smi, *gsi; /* the same, unless the adapter has a device for each */
	uint16_t pkey_index;
	const struct tg_keys *keys;
};

/* Each request leaves its answer in `data`. */
static bool ask(struct reader *reader, const struct tg_evidence *end, int class,
		unsigned int attribute, unsigned int port, uint8_t data[IB_MAD_SIZE])
{
	ib_portid_t to = { .lid = end->port.lid };

	memset(data, 0, IB_MAD_SIZE);
	smp_mkey_set(reader->smi, tg_keys_find(reader->keys, TG_M_KEY, end->port.id.guid));
	if (class == IB_SMI_CLASS)
		return smp_query_via(data, &to, attribute, port, 0, reader->smi);
	to.pkey_idx = reader->pkey_index;
	return pma_query_via(data, &to, port, 0, attribute, reader->gsi);
}

/* These return what went wrong, or NULL. */
static const char *identify(struct reader *reader, struct tg_evidence *end)
{
	uint8_t data[IB_MAD_SIZE];
	bool is_switch;

	if (!end->port.lid)
		return "it has no LID";
	if (!ask(reader, end, IB_SMI_CLASS, IB_ATTR_NODE_INFO, 0, data))
		return "no answer: it is cut off or down, or needs another --m-key";
	if (end->port.node_guid && mad_get_field64(data, 0, IB_NODE_GUID_F) != end->port.node_guid)
		return "another node has its LID: do -C and -P choose the right fabric?";
	end->may_have_fdr10 = mad_get_field(data, 0, IB_NODE_VENDORID_F) == TG_NVIDIA;
	is_switch = mad_get_field(data, 0, IB_NODE_TYPE_F) == IB_NODE_SWITCH;
	if (!ask(reader, end, IB_SMI_CLASS, IB_ATTR_PORT_INFO, is_switch ? 0 : end->port.id.number,
		 data))
		return "it does not give its PortInfo";
	end->capabilities = tg_capabilities_decode(TG_FROM_PORT_INFO, data);
	/* One that does not say what it supports is asked for PortCounters alone. */
	if (ask(reader, end, IB_PERFORMANCE_CLASS, CLASS_PORT_INFO, end->port.id.number, data))
		end->capabilities |= tg_capabilities_decode(TG_FROM_CLASS_PORT_INFO, data);
	return NULL;
}

static const char *read_end(struct reader *reader, const struct tg_evidence *end,
			    struct tg_reading *reading)
{
	uint8_t data[IB_MAD_SIZE], extended[IB_MAD_SIZE];
	bool wide;

	if (!ask(reader, end, IB_SMI_CLASS, IB_ATTR_PORT_INFO,
		 end->port.id.number | (tg_capable(end->capabilities, TG_CAP_EXTENDED_SPEEDS) ?
						TG_EXTENDED_SPEEDS :
						0),
		 data))
		return "it stopped answering";
	reading->link = tg_link_decode(data, end->capabilities);
	if (end->may_have_fdr10 &&
	    g_str_equal(tg_speed_name(reading->link.training.speed), "QDR") &&
	    ask(reader, end, IB_SMI_CLASS, IB_ATTR_MLNX_EXT_PORT_INFO, end->port.id.number, data))
		tg_training_add_fdr10(&reading->link.training, data);
	if (!ask(reader, end, IB_PERFORMANCE_CLASS, IB_GSI_PORT_COUNTERS, end->port.id.number,
		 data))
		return "it does not give its counters";
	wide = tg_counters_have_extended(end->capabilities) &&
	       ask(reader, end, IB_PERFORMANCE_CLASS, IB_GSI_PORT_COUNTERS_EXT, end->port.id.number,
		   extended);
	tg_counters_decode(&reading->counters, end->capabilities, data, wide ? extended : NULL);
	return NULL;
}

/* All that may wait for a dead end comes first, so that it does not stretch the interval. */
static void read_twice(struct reader *reader, struct tg_evidence ends[TG_ENDS], tg_time interval)
{
	for (int i = 0; i < TG_ENDS; i++) {
		if (ends[i].label)
			ends[i].problem = identify(reader, &ends[i]);
	}
	for (int i = 0; i < TG_ENDS; i++) {
		if (ends[i].label && !ends[i].problem)
			ends[i].problem = read_end(reader, &ends[i], &ends[i].first);
	}
	if (ends[0].first.link.known || ends[1].first.link.known)
		g_usleep(interval / TG_USEC);
	for (int i = 0; i < TG_ENDS; i++) {
		const char *problem = ends[i].first.link.known ?
					      read_end(reader, &ends[i], &ends[i].second) :
					      NULL;

		if (problem)
			ends[i].problem = problem;
	}
}

/* libibmad has no switch for its warnings, which repeat in its own terms what `problem` says. */
static int silence_stderr(void)
{
	const int saved = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
	const int null = open("/dev/null", O_WRONLY | O_CLOEXEC);

	if (saved >= 0 && null >= 0)
		dup2(null, STDERR_FILENO);
	if (null >= 0)
		close(null);
	return saved;
}

static void restore_stderr(int saved)
{
	if (saved < 0)
		return;
	dup2(saved, STDERR_FILENO);
	close(saved);
}

static struct ibmad_port *open_device(char *ca, int number, int *classes, int count)
{
	struct ibmad_port *port = mad_rpc_open_port(ca, number, classes, count);

	if (port) {
		mad_rpc_set_timeout(port, TIMEOUT_MS);
		mad_rpc_set_retries(port, TRIES);
	}
	return port;
}

/* tg_local chooses the port, and says why if it cannot be had. It also reads the registers. */
static const char *open_port(struct reader *reader, struct tg_evidence ends[TG_ENDS],
			     bool registers)
{
	int classes[] = { IB_SMI_CLASS, IB_SMI_DIRECT_CLASS, IB_PERFORMANCE_CLASS };
	struct tg_local local;
	bool has_lid;

	if (!tg_local_open(&local, &(struct tg_local_user){ .queries_nodes = registers }))
		return "no local InfiniBand port could be opened";
	has_lid = tg_local_refresh(&local);
	reader->pkey_index = local.state.pkey_index;
	for (int i = 0; i < TG_ENDS && registers && has_lid; i++)
		tg_read_figures(&local, reader->keys, &ends[i].port, &ends[i].figures);
	tg_local_close(&local);
	if (!has_lid)
		return "the local port has no LID: choose another with -C and -P";
	if (strcmp(local.smi_ca, local.ca)) {
		reader->smi = open_device(local.smi_ca, local.smi_number, classes, 2);
		reader->gsi = open_device(local.ca, local.number, &classes[2], 1);
	} else {
		reader->smi = reader->gsi = open_device(local.ca, local.number, classes, 3);
	}
	return reader->smi && reader->gsi ? NULL : "the local port cannot send management packets";
}

void tg_read_ends(struct tg_evidence ends[TG_ENDS], tg_time interval, const struct tg_keys *keys,
		  bool registers)
{
	struct reader reader = { .keys = keys };

	ends[0].problem = ends[1].problem = open_port(&reader, ends, registers);
	if (!ends[0].problem) {
		const int saved = silence_stderr();

		read_twice(&reader, ends, interval);
		restore_stderr(saved);
	}
	if (reader.gsi && reader.gsi != reader.smi)
		mad_rpc_close_port(reader.gsi);
	if (reader.smi)
		mad_rpc_close_port(reader.smi);
}
