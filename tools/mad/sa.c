// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/mad/sa.h"

#include <endian.h>
#include <infiniband/mad.h>
#include <string.h>

#include "trap/wire.h"

/* In a NodeRecord. */
#define AT_NODE_INFO 4
#define AT_DESCRIPTION 44
#define BY_PORT_GUID (1 << 8)

/* In an InformInfoRecord. */
#define BY_SUBSCRIBER_GID (1 << 0)

static union tg_packet question(uint8_t method, uint16_t attribute, uint64_t components,
				uint64_t key)
{
	union tg_packet mad = tg_mad_new(UMAD_CLASS_SUBN_ADM, method, attribute);

	tg_put_be(mad.sa.sm_key, sizeof(mad.sa.sm_key), key);
	mad.sa.comp_mask = htobe64(components);
	return mad;
}

union tg_packet tg_sa_get_node(uint64_t port_guid, uint64_t key)
{
	union tg_packet mad = question(UMAD_METHOD_GET, UMAD_SA_ATTR_NODE_REC, BY_PORT_GUID, key);

	mad_set_field64(mad.sa.data, AT_NODE_INFO, IB_NODE_PORT_GUID_F, port_guid);
	return mad;
}

/* As a table: OpenSM logs an error for a Get that finds more than one. */
union tg_packet tg_sa_get_subscriptions(const struct tg_gid *subscriber, uint64_t key)
{
	union tg_packet mad = question(UMAD_SA_METHOD_GET_TABLE, UMAD_SA_ATTR_INFORM_INFO_REC,
				       BY_SUBSCRIBER_GID, key);

	tg_put_be(mad.sa.data, 8, subscriber->prefix);
	tg_put_be(mad.sa.data + 8, 8, subscriber->guid);
	return mad;
}

union tg_packet tg_sa_set_subscription(const struct tg_inform *inform, uint64_t key)
{
	union tg_packet mad = question(UMAD_METHOD_SET, UMAD_ATTR_INFORM_INFO, 0, key);

	tg_inform_build(mad.sa.data, inform);
	return mad;
}

int tg_sa_status(const union tg_packet *answer)
{
	uint16_t status = be16toh(answer->hdr.status);

	return status & 0xff ? -1 : status >> 8;
}

bool tg_sa_is_empty(const union tg_packet *table)
{
	return tg_sa_status(table) == UMAD_SA_STATUS_NO_RECORDS ||
	       (tg_sa_status(table) == UMAD_SA_STATUS_SUCCESS && !table->sa.attr_offset);
}

bool tg_sa_parse_node(struct tg_node_record *node, const union tg_packet *answer)
{
	struct umad_sa_packet copy = answer->sa; /* libibmad takes nothing const */

	if (tg_sa_status(answer) != UMAD_SA_STATUS_SUCCESS)
		return false;
	*node = (struct tg_node_record){
		.node_guid = mad_get_field64(copy.data, AT_NODE_INFO, IB_NODE_GUID_F),
		.type = mad_get_field(copy.data, AT_NODE_INFO, IB_NODE_TYPE_F),
		.ports = mad_get_field(copy.data, AT_NODE_INFO, IB_NODE_NPORTS_F),
	};
	memcpy(node->description, copy.data + AT_DESCRIPTION, TG_DESCRIPTION_SIZE);
	return true;
}
