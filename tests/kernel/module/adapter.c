// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* An adapter as the RDMA core sees it: its port, its events and the commands to its firmware. */
#include <linux/module.h>

#include "vib.h"

#define COMMAND_TIME (30 * HZ)

struct vib_pd {
	struct ib_pd ib;
};

/* Replaces the command with its answer. It sleeps, as a real driver does. */
static bool run_command(struct vib_adapter *adapter, struct vib_record *command)
{
	bool answered;

	mutex_lock(&adapter->command_lock);
	command->adapter = adapter->number;
	command->serial = ++adapter->serial;
	reinit_completion(&adapter->answered);
	vib_emit(command);
	answered = wait_for_completion_timeout(&adapter->answered, COMMAND_TIME);
	*command = adapter->answer;
	mutex_unlock(&adapter->command_lock);
	return !WARN_ON(!answered);
}

void vib_take_answer(struct vib_adapter *adapter, const struct vib_record *answer)
{
	if (answer->serial != adapter->serial)
		return;
	adapter->answer = *answer;
	complete(&adapter->answered);
}

/* Traps and SMInfo are for an SM. */
static bool is_for_firmware(const struct ib_mad_hdr *header)
{
	return (header->mgmt_class == IB_MGMT_CLASS_SUBN_LID_ROUTED ||
		header->mgmt_class == IB_MGMT_CLASS_SUBN_DIRECTED_ROUTE) &&
	       (header->method == IB_MGMT_METHOD_GET || header->method == IB_MGMT_METHOD_SET) &&
	       header->attr_id != IB_SMP_ATTR_SM_INFO;
}

/* The simulator answers what comes by cable, so only SMPs of no hops are left. */
static int process_mad(struct ib_device *device, int flags, u32 port, const struct ib_wc *arrival,
		       const struct ib_grh *grh, const struct ib_mad *request,
		       struct ib_mad *answer, size_t *size, u16 *pkey_index)
{
	struct vib_record command = { .type = VIB_SMP, .mad = *request };

	if (!is_for_firmware(&request->mad_hdr))
		return IB_MAD_RESULT_SUCCESS;
	if (!run_command(vib_adapter_of(device), &command))
		return IB_MAD_RESULT_FAILURE;
	*answer = command.mad;
	return IB_MAD_RESULT_SUCCESS | IB_MAD_RESULT_REPLY;
}

static int modify_port(struct ib_device *device, u32 port, int mask, struct ib_port_modify *change)
{
	struct vib_record command = { .type = VIB_IS_SM,
				      .is_sm = !!(change->set_port_cap_mask & IB_PORT_SM) };

	if (!((change->set_port_cap_mask | change->clr_port_cap_mask) & IB_PORT_SM))
		return 0;
	return run_command(vib_adapter_of(device), &command) ? 0 : -EIO;
}

static enum ib_port_state state_of(const struct vib_port *port)
{
	return port->info.linkspeed_portstate & 0xf;
}

static int query_port(struct ib_device *device, u32 number, struct ib_port_attr *attr)
{
	const struct vib_port *port = &vib_adapter_of(device)->port;

	attr->lid = be16_to_cpu(port->info.lid);
	attr->sm_lid = be16_to_cpu(port->info.sm_lid);
	attr->port_cap_flags = be32_to_cpu(port->info.cap_mask);
	attr->state = state_of(port);
	attr->phys_state = port->info.portphysstate_linkdown >> 4;
	attr->lmc = port->info.mkeyprot_resv_lmc & 0x7;
	attr->sm_sl = port->info.neighbormtu_mastersmsl & 0xf;
	attr->subnet_timeout = port->info.clientrereg_resv_subnetto & 0x1f;
	attr->active_width = IB_WIDTH_4X;
	attr->active_speed = IB_SPEED_QDR;
	attr->max_mtu = attr->active_mtu = IB_MTU_2048;
	attr->gid_tbl_len = 1;
	attr->pkey_tbl_len = VIB_PKEYS;
	return 0;
}

static int get_port_immutable(struct ib_device *device, u32 port, struct ib_port_immutable *fixed)
{
	*fixed = (struct ib_port_immutable){ .pkey_tbl_len = VIB_PKEYS,
					     .gid_tbl_len = 1,
					     .core_cap_flags = RDMA_CORE_PORT_IBA_IB,
					     .max_mad_size = IB_MGMT_MAD_SIZE };
	return 0;
}

static int query_gid(struct ib_device *device, u32 port, int index, union ib_gid *gid)
{
	gid->global.subnet_prefix = vib_adapter_of(device)->port.info.gid_prefix;
	gid->global.interface_id = vib_adapter_of(device)->port.port_guid;
	return 0;
}

static int query_pkey(struct ib_device *device, u32 port, u16 index, u16 *pkey)
{
	*pkey = be16_to_cpu(vib_adapter_of(device)->port.pkeys[index]);
	return 0;
}

static int query_device(struct ib_device *device, struct ib_device_attr *attr,
			struct ib_udata *user)
{
	attr->sys_image_guid = device->node_guid;
	attr->max_pkeys = VIB_PKEYS;
	attr->max_cqe = attr->max_qp_wr = 4096;
	attr->kernel_cap_flags = IBK_LOCAL_DMA_LKEY;
	return 0;
}

/* Nothing is protected and no memory is registered, but the core insists on these. */
static int accept_pd(struct ib_pd *pd, struct ib_udata *user)
{
	return 0;
}

static struct ib_mr *get_dma_mr(struct ib_pd *pd, int access)
{
	return ERR_PTR(-EOPNOTSUPP);
}

static struct ib_mr *reg_user_mr(struct ib_pd *pd, u64 start, u64 length, u64 address, int access,
				 struct ib_udata *user)
{
	return ERR_PTR(-EOPNOTSUPP);
}

static int dereg_mr(struct ib_mr *mr, struct ib_udata *user)
{
	return 0;
}

static const struct ib_device_ops adapter_ops = {
	.owner = THIS_MODULE,
	.driver_id = RDMA_DRIVER_UNKNOWN,
	.process_mad = process_mad,
	.modify_port = modify_port,
	.query_port = query_port,
	.get_port_immutable = get_port_immutable,
	.query_gid = query_gid,
	.query_pkey = query_pkey,
	.query_device = query_device,
	.alloc_pd = accept_pd,
	.dealloc_pd = accept_pd,
	.get_dma_mr = get_dma_mr,
	.reg_user_mr = reg_user_mr,
	.dereg_mr = dereg_mr,
	INIT_RDMA_OBJ_SIZE(ib_pd, vib_pd, ib),
};

static void announce(struct vib_adapter *adapter, enum ib_event_type type)
{
	const struct ib_event event = { .device = &adapter->ib,
					.element.port_num = 1,
					.event = type };

	ib_dispatch_event(&event);
}

/* Without the events, the core's cache of the port would go stale. */
void vib_update(struct vib_adapter *adapter, const struct vib_port *port)
{
	const struct vib_port old = adapter->port;
	const bool active = state_of(port) == IB_PORT_ACTIVE;

	adapter->port = *port;
	if (port->info.gid_prefix != old.info.gid_prefix)
		announce(adapter, IB_EVENT_GID_CHANGE);
	if (port->info.lid != old.info.lid)
		announce(adapter, IB_EVENT_LID_CHANGE);
	if (port->info.sm_lid != old.info.sm_lid)
		announce(adapter, IB_EVENT_SM_CHANGE);
	if (memcmp(port->pkeys, old.pkeys, sizeof(old.pkeys)))
		announce(adapter, IB_EVENT_PKEY_CHANGE);
	if (active != (state_of(&old) == IB_PORT_ACTIVE))
		announce(adapter, active ? IB_EVENT_PORT_ACTIVE : IB_EVENT_PORT_ERR);
}

struct vib_adapter *vib_add(const struct vib_record *record)
{
	struct vib_adapter *adapter = ib_alloc_device(vib_adapter, ib);
	char name[IB_DEVICE_NAME_MAX];

	if (WARN_ON(!adapter))
		return NULL;
	adapter->number = record->adapter;
	adapter->port = record->port;
	mutex_init(&adapter->command_lock);
	init_completion(&adapter->answered);
	adapter->ib.node_guid = record->port.node_guid;
	adapter->ib.node_type = RDMA_NODE_IB_CA;
	adapter->ib.phys_port_cnt = 1;
	adapter->ib.num_comp_vectors = 1;
	ib_set_device_ops(&adapter->ib, &adapter_ops);
	ib_set_device_ops(&adapter->ib, &vib_queue_ops);
	snprintf(name, sizeof(name), "vib%u", adapter->number);
	if (!WARN_ON(ib_register_device(&adapter->ib, name, NULL)))
		return adapter;
	ib_dealloc_device(&adapter->ib);
	return NULL;
}

void vib_remove(struct vib_adapter *adapter)
{
	ib_unregister_device(&adapter->ib);
	ib_dealloc_device(&adapter->ib);
}
