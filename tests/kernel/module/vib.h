/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Virtual InfiniBand adapters, each with one port and only QP0 and QP1. Their cables and their
 * firmware are at the other end of /dev/vib. Load it only in a guest.
 */
#ifndef TESTS_KERNEL_MODULE_VIB_H
#define TESTS_KERNEL_MODULE_VIB_H

#include <linux/kfifo.h>
#include <rdma/ib_mad.h>
#include <rdma/ib_smi.h>
#include <rdma/ib_verbs.h>

#define VIB_ADAPTERS 8
#define VIB_PKEYS 32

enum vib_type {
	VIB_ADD, /* in: makes the adapter from a vib_port; out: done */
	VIB_REMOVE, /* in: removes it; out: done */
	VIB_PORT, /* in: a vib_port that has changed */
	VIB_PACKET, /* a MAD on the cable */
	VIB_SMP, /* out: a MAD for the port's own agent; in: its answer */
	VIB_IS_SM, /* out: sets or clears the capability; in: done */
};

struct vib_port {
	struct ib_port_info info;
	u8 rest_of_info[64 - sizeof(struct ib_port_info)];
	__be16 pkeys[VIB_PKEYS];
	__be64 node_guid, port_guid;
};

/* What crosses /dev/vib. bridge.py has the same layout. */
struct vib_record {
	u8 type, adapter;
	u16 pkey_index;
	u32 remote_lid, remote_qp;
	u32 serial; /* an answer has that of its command */
	union {
		struct ib_mad mad;
		struct vib_port port;
		u8 is_sm;
	};
};

struct vib_buffer {
	struct ib_cqe *cqe;
	u8 *bytes;
};

struct vib_qp {
	struct ib_qp ib;
	spinlock_t lock;
	DECLARE_KFIFO(buffers, struct vib_buffer, 1024);
};

struct vib_adapter {
	struct ib_device ib;
	u8 number;
	struct vib_port port;
	struct vib_qp *qps[2];

	struct mutex command_lock; /* one command at a time */
	struct completion answered;
	struct vib_record answer;
	u32 serial;
};

static inline struct vib_adapter *vib_adapter_of(struct ib_device *device)
{
	return container_of(device, struct vib_adapter, ib);
}

/* adapter.c. vib_add() returns NULL if it fails. */
struct vib_adapter *vib_add(const struct vib_record *record);
void vib_remove(struct vib_adapter *adapter);
void vib_update(struct vib_adapter *adapter, const struct vib_port *port);
void vib_take_answer(struct vib_adapter *adapter, const struct vib_record *answer);

/* queues.c */
extern const struct ib_device_ops vib_queue_ops;
void vib_receive(struct vib_adapter *adapter, const struct vib_record *packet);

/* wire.c */
void vib_emit(const struct vib_record *record);

#endif
