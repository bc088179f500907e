// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The replies by which a client can follow routes: the cabling, and the forwarding tables. */
#include "service/control/lines.h"

#define PAGE 256 /* nodes or cables in one piece */

void tg_reply_cabling(struct tg_reply *reply)
{
	const struct tg_backend *backend = reply->backend;
	struct tg_listing *listing = &reply->listing;

	if (!reply->begun) {
		*listing = tg_listing_empty();
		if (!backend->listing(backend->context, listing)) {
			tg_reply_refuse(reply, "out of memory");
			return;
		}
	}
	for (int i = 0; i < PAGE; i++, reply->cursor++) {
		const uint32_t cable = reply->cursor - listing->nodes->len;

		if (reply->cursor < listing->nodes->len) {
			tg_reply_put(reply,
				     tg_fields_write(json_object(), tg_node_fields,
						     &g_array_index(listing->nodes, struct tg_node,
								    reply->cursor)));
		} else if (cable < listing->cables->len) {
			tg_reply_put(reply, tg_fields_write(json_object(), tg_listed_cable_fields,
							    &g_array_index(listing->cables,
									   struct tg_listed_cable,
									   cable)));
		} else {
			tg_reply_succeed(reply);
			return;
		}
	}
}

/* A switch at a time, so that the subnet lock is held only for a moment. */
void tg_reply_tables(struct tg_reply *reply)
{
	const struct tg_backend *backend = reply->backend;
	const struct tg_request *request = &reply->request;
	uint8_t ports[TG_MOST_BLOCKS * TG_BLOCK];
	g_autofree char *text = NULL;
	struct tg_port_id id = { 0 };

	if (!backend->table) {
		tg_reply_refuse(reply, "only the plugin has the forwarding tables");
		return;
	}
	id.guid = backend->table(backend->context, &reply->cursor, request->blocks,
				 request->block_count, ports);
	if (!id.guid) {
		tg_reply_succeed(reply);
		return;
	}
	text = g_base64_encode(ports, (size_t)request->block_count * TG_BLOCK);
	tg_reply_put(reply,
		     tg_fields_write(json_pack("{s:s}", "ports", text), tg_table_fields, &id));
}
