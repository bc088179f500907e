/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The subnet at one moment: its switches, their cables, its LIDs and its nodes' names. Guards,
 * routes and names all go by it. It does not change once it is built. Switches and channels go by
 * their index.
 */
#ifndef FABRIC_TOPOLOGY_H
#define FABRIC_TOPOLOGY_H

#include <stdint.h>
#include <string.h>

#include "fabric/arena.h"
#include "fabric/engine.h"
#include "fabric/port.h"
#include "trap/training.h"

#define TG_NOWHERE UINT32_MAX
#define TG_NO_PORT 255 /* in a table: the LID has no route */
#define TG_FAR 255 /* as a number of hops: there is no way */
#define TG_LONGEST 62 /* hops between switches; the links of two hosts make it 64 */
#define TG_BLOCK 64 /* LIDs in one SMP */

/* The limits for detours: switches times LIDs, and the switches' pairs of ports. */
#define TG_MOST_ENTRIES (1u << 27)
#define TG_MOST_TURNS (1u << 26)

/* Of a channel, or of the worst of several. */
struct tg_quality {
	uint16_t rate; /* Gb/s */
	uint8_t weight; /* from hop_weights_file: the larger, the less it is to be used */
};

#define TG_BEST_QUALITY ((struct tg_quality){ UINT16_MAX, 0 })
#define TG_ANY_QUALITY ((struct tg_quality){ 0, UINT8_MAX })

static inline struct tg_quality tg_quality_of_both(struct tg_quality a, struct tg_quality b)
{
	return (struct tg_quality){ a.rate < b.rate ? a.rate : b.rate,
				    a.weight > b.weight ? a.weight : b.weight };
}

static inline bool tg_quality_suffices(struct tg_quality quality, struct tg_quality least)
{
	return quality.rate >= least.rate && quality.weight <= least.weight;
}

/* A switch's port, as the way out of it. */
struct tg_channel {
	uint32_t from;
	uint32_t to; /* TG_NOWHERE unless a switch is there */
	uint32_t back; /* the same link's other direction */
	uint8_t port, far_port;
	uint8_t mtu; /* as in PortInfo: the larger, the more bytes */
	struct tg_quality quality;
	uint8_t dimension; /* under torus-2QoS, from 1; otherwise 0 */
	bool cabled; /* to a switch or a host */
	bool disabled; /* at this end; the SM keeps the cable until its next sweep */
};

struct tg_switch {
	uint64_t guid; /* that of its ports */
	uint64_t node_guid;
	uint64_t m_key;
	uint32_t first; /* its channels are in a row, from that of port 0 */
	uint16_t ports; /* with port 0 */
	uint8_t hosts;
	uint8_t adapters; /* its hosts, and those that are part of the switch */
	bool root; /* it is in the root file */
	bool no_multicast;
	bool extended_speeds;
	bool extended_info; /* it has PortInfoExtended */
};

/* Where a LID is. */
struct tg_destination {
	uint32_t at; /* TG_NOWHERE if it is not in use */
	uint8_t port;
	bool host;
};

/* A switch, or one port of a host. */
struct tg_node {
	struct tg_port port; /* of a switch, its port 0 */
	uint8_t last_port;
	bool has_sm;
	bool in_switch; /* it is an aggregation node, and no host */
	uint32_t vendor; /* from NodeInfo, or 0 */
};

/* A link between any two nodes. Its second end is zero if the node there has not answered. */
struct tg_found_link {
	struct tg_port_id ends[2];
	bool active;
	struct tg_training training; /* zero if the SM has not read all of it */
};

struct tg_topology {
	struct tg_switch *switches;
	uint32_t switch_count;
	struct tg_channel *channels;
	uint32_t channel_count;
	struct tg_destination *addresses;
	uint32_t lid_count; /* a whole number of blocks */
	struct tg_node *nodes; /* NULL unless the names were asked for */
	uint32_t node_count;
	struct tg_found_link *links; /* likewise, the cables */
	uint32_t link_count;
	bool complete; /* it is of a discovery that has ended, whatever the next one is doing */

	uint32_t sm_lid;
	uint32_t sm_switch; /* which the SM is in, or is cabled to; or TG_NOWHERE */
	uint8_t sm_port; /* the SM's own port number; 0 if it is in the switch */

	/* Only in the router's copy. */
	struct tg_engine engine;
	uint8_t *table; /* as the engine made it */
	bool looped; /* it has a credit loop */
	bool incomplete; /* it lacks a route between hosts */

	struct tg_arena arena;
};

/* Add every switch, sort them, and then fill in the rest. NULL without memory. */
struct tg_topology *tg_topology_new(uint32_t switches, uint32_t ports_of_all, uint32_t top_lid);
void tg_topology_add_switch(struct tg_topology *topology, const struct tg_switch *added);
void tg_topology_sort(struct tg_topology *topology);
void tg_topology_link(struct tg_topology *topology, uint32_t channel, uint32_t back, uint8_t mtu);
void tg_topology_free(struct tg_topology *topology);

/* Makes room for `table`. False beyond TG_MOST_ENTRIES or the memory. */
bool tg_topology_add_table(struct tg_topology *topology);

/* Both give TG_NOWHERE if there is none. The channel must lead to a switch. */
uint32_t tg_topology_find(const struct tg_topology *topology, uint64_t guid);

static inline uint32_t tg_topology_find_link(const struct tg_topology *topology, uint32_t from,
					     unsigned int port)
{
	uint32_t channel;

	if (from == TG_NOWHERE || port >= topology->switches[from].ports)
		return TG_NOWHERE;
	channel = topology->switches[from].first + port;
	return topology->channels[channel].to == TG_NOWHERE ? TG_NOWHERE : channel;
}

/* A table has a column for each LID, with the port by which each switch sends it on. */
static inline size_t tg_column_at(const struct tg_topology *topology, uint32_t lid)
{
	return (size_t)lid * topology->switch_count;
}

static inline bool tg_columns_agree(const struct tg_topology *topology, const uint8_t *one,
				    const uint8_t *other, uint32_t lid)
{
	return !memcmp(one + tg_column_at(topology, lid), other + tg_column_at(topology, lid),
		       topology->switch_count);
}

/* The first switch, from that one on, whose entry differs in two columns; or TG_NOWHERE. */
uint32_t tg_column_difference(const struct tg_topology *topology, const uint8_t *one,
			      const uint8_t *other, uint32_t from);

/* For each channel from a switch to another, by index. */
#define TG_EACH_LINK(topology, at, channel)                                                  \
	for (uint32_t(channel) = (topology)->switches[at].first + 1,                         \
	    channel##_end = (topology)->switches[at].first + (topology)->switches[at].ports; \
	     (channel) < channel##_end; (channel)++)                                         \
		if ((topology)->channels[channel].to == TG_NOWHERE) {                        \
		} else

/*
 * Counts the hops from the switches whose `hops` are 0 to all whose are TG_FAR, over channels whose
 * `barred` is at most `tolerated`. Returns how many are reached; `queue` has them, nearest first.
 */
uint32_t tg_topology_spread(const struct tg_topology *topology, const uint8_t *barred,
			    uint8_t tolerated, uint8_t *hops, uint32_t *queue);

/* The same from one switch. */
uint32_t tg_topology_measure(const struct tg_topology *topology, uint32_t from,
			     const uint8_t *barred, uint8_t tolerated, uint8_t *hops,
			     uint32_t *queue);

#endif
