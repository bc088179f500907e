// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Queue pairs, completion queues and address handles. With no DMA, an address is a pointer. */
#include "vib.h"

struct vib_cq {
	struct ib_cq ib;
	spinlock_t lock;
	bool armed;
	DECLARE_KFIFO_PTR(completions, struct ib_wc);
};

struct vib_ah {
	struct ib_ah ib;
	struct rdma_ah_attr attr;
};

static struct vib_cq *cq_of(struct ib_cq *cq)
{
	return container_of(cq, struct vib_cq, ib);
}

static struct vib_qp *qp_of(struct ib_qp *qp)
{
	return container_of(qp, struct vib_qp, ib);
}

static struct rdma_ah_attr *attr_of(struct ib_ah *ah)
{
	return &container_of(ah, struct vib_ah, ib)->attr;
}

static int create_cq(struct ib_cq *cq, const struct ib_cq_init_attr *attr, struct ib_udata *user)
{
	spin_lock_init(&cq_of(cq)->lock);
	return kfifo_alloc(&cq_of(cq)->completions, attr->cqe, GFP_KERNEL);
}

static int destroy_cq(struct ib_cq *cq, struct ib_udata *user)
{
	kfifo_free(&cq_of(cq)->completions);
	return 0;
}

static int poll_cq(struct ib_cq *cq, int count, struct ib_wc *completions)
{
	return kfifo_out_spinlocked(&cq_of(cq)->completions, completions, count, &cq_of(cq)->lock);
}

static int arm_cq(struct ib_cq *ib, enum ib_cq_notify_flags flags)
{
	struct vib_cq *cq = cq_of(ib);
	unsigned long interrupts;
	bool missed;

	spin_lock_irqsave(&cq->lock, interrupts);
	cq->armed = true;
	missed = !kfifo_is_empty(&cq->completions);
	spin_unlock_irqrestore(&cq->lock, interrupts);
	return missed && (flags & IB_CQ_REPORT_MISSED_EVENTS);
}

static void add_completion(struct ib_cq *ib, const struct ib_wc *completion)
{
	struct vib_cq *cq = cq_of(ib);
	unsigned long interrupts;
	bool armed;

	spin_lock_irqsave(&cq->lock, interrupts);
	WARN_ON_ONCE(!kfifo_in(&cq->completions, completion, 1));
	armed = cq->armed;
	cq->armed = false;
	spin_unlock_irqrestore(&cq->lock, interrupts);
	if (armed)
		ib->comp_handler(ib, ib->cq_context);
}

static int create_ah(struct ib_ah *ah, struct rdma_ah_init_attr *init, struct ib_udata *user)
{
	*attr_of(ah) = *init->ah_attr;
	return 0;
}

static int query_ah(struct ib_ah *ah, struct rdma_ah_attr *attr)
{
	*attr = *attr_of(ah);
	return 0;
}

static int destroy_ah(struct ib_ah *ah, u32 flags)
{
	return 0;
}

static int create_qp(struct ib_qp *qp, struct ib_qp_init_attr *attr, struct ib_udata *user)
{
	if (attr->qp_type != IB_QPT_SMI && attr->qp_type != IB_QPT_GSI)
		return -EOPNOTSUPP;
	spin_lock_init(&qp_of(qp)->lock);
	INIT_KFIFO(qp_of(qp)->buffers);
	qp->qp_num = attr->qp_type == IB_QPT_GSI;
	vib_adapter_of(qp->device)->qps[qp->qp_num] = qp_of(qp);
	return 0;
}

static int modify_qp(struct ib_qp *qp, struct ib_qp_attr *attr, int mask, struct ib_udata *user)
{
	return 0;
}

static int destroy_qp(struct ib_qp *qp, struct ib_udata *user)
{
	return 0;
}

static void send_one(struct ib_qp *qp, const struct ib_ud_wr *request)
{
	const struct ib_sge *parts = request->wr.sg_list;
	struct vib_record packet = { .type = VIB_PACKET,
				     .adapter = vib_adapter_of(qp->device)->number,
				     .pkey_index = request->pkey_index,
				     .remote_lid = rdma_ah_get_dlid(attr_of(request->ah)),
				     .remote_qp = request->remote_qpn };
	size_t filled = 0;

	for (int i = 0; i < request->wr.num_sge; i++) {
		const size_t size = min_t(size_t, parts[i].length, sizeof(packet.mad) - filled);

		memcpy((u8 *)&packet.mad + filled, (void *)parts[i].addr, size);
		filled += size;
	}
	vib_emit(&packet);
	add_completion(
		qp->send_cq,
		&(struct ib_wc){ .wr_cqe = request->wr.wr_cqe, .opcode = IB_WC_SEND, .qp = qp });
}

static int post_send(struct ib_qp *qp, const struct ib_send_wr *request,
		     const struct ib_send_wr **bad)
{
	for (; request; request = request->next)
		send_one(qp, ud_wr(request));
	return 0;
}

/* The MAD layer posts one buffer at a time. */
static int post_recv(struct ib_qp *qp, const struct ib_recv_wr *request,
		     const struct ib_recv_wr **bad)
{
	const struct vib_buffer buffer = { request->wr_cqe, (u8 *)request->sg_list[0].addr };

	return kfifo_in_spinlocked(&qp_of(qp)->buffers, &buffer, 1, &qp_of(qp)->lock) ? 0 : -ENOMEM;
}

/* As on hardware, a packet that finds no buffer is lost. */
void vib_receive(struct vib_adapter *adapter, const struct vib_record *packet)
{
	struct vib_qp *qp = adapter->qps[packet->remote_qp != 0];
	struct ib_wc completion = { .opcode = IB_WC_RECV,
				    .qp = &qp->ib,
				    .byte_len = sizeof(struct ib_grh) + sizeof(packet->mad),
				    .src_qp = packet->remote_qp,
				    .slid = packet->remote_lid,
				    .pkey_index = packet->pkey_index,
				    .port_num = 1 };
	struct vib_buffer buffer;

	if (!kfifo_out_spinlocked(&qp->buffers, &buffer, 1, &qp->lock))
		return;
	memcpy(buffer.bytes + sizeof(struct ib_grh), &packet->mad, sizeof(packet->mad));
	completion.wr_cqe = buffer.cqe;
	add_completion(qp->ib.recv_cq, &completion);
}

const struct ib_device_ops vib_queue_ops = {
	.create_cq = create_cq,
	.destroy_cq = destroy_cq,
	.poll_cq = poll_cq,
	.req_notify_cq = arm_cq,
	.create_ah = create_ah,
	.query_ah = query_ah,
	.destroy_ah = destroy_ah,
	.create_qp = create_qp,
	.modify_qp = modify_qp,
	.destroy_qp = destroy_qp,
	.post_send = post_send,
	.post_recv = post_recv,
	INIT_RDMA_OBJ_SIZE(ib_ah, vib_ah, ib),
	INIT_RDMA_OBJ_SIZE(ib_cq, vib_cq, ib),
	INIT_RDMA_OBJ_SIZE(ib_qp, vib_qp, ib),
};
