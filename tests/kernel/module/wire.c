// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* /dev/vib, a stream of records each way, for one reader and one writer. */
#include <linux/miscdevice.h>
#include <linux/module.h>

#include "vib.h"

static struct vib_adapter *adapters[VIB_ADAPTERS];

static DEFINE_KFIFO(outgoing, struct vib_record, 2048);
static DEFINE_SPINLOCK(outgoing_lock);
static DECLARE_WAIT_QUEUE_HEAD(outgoing_wait);

void vib_emit(const struct vib_record *record)
{
	WARN_ON_ONCE(!kfifo_in_spinlocked(&outgoing, record, 1, &outgoing_lock));
	wake_up(&outgoing_wait);
}

static void act_on(const struct vib_record *record)
{
	struct vib_adapter **adapter = &adapters[record->adapter % VIB_ADAPTERS];

	if (WARN_ON(!*adapter != (record->type == VIB_ADD)))
		return;
	switch (record->type) {
	case VIB_ADD:
		*adapter = vib_add(record);
		vib_emit(record);
		break;
	case VIB_REMOVE:
		vib_remove(*adapter);
		*adapter = NULL;
		vib_emit(record);
		break;
	case VIB_PORT:
		vib_update(*adapter, &record->port);
		break;
	case VIB_PACKET:
		vib_receive(*adapter, record);
		break;
	default:
		vib_take_answer(*adapter, record);
	}
}

static ssize_t write_wire(struct file *file, const char __user *bytes, size_t count, loff_t *at)
{
	static struct vib_record record;
	static size_t filled;

	count = min(count, sizeof(record) - filled);
	if (copy_from_user((u8 *)&record + filled, bytes, count))
		return -EFAULT;
	filled = (filled + count) % sizeof(record);
	if (!filled)
		act_on(&record);
	return count;
}

static ssize_t read_wire(struct file *file, char __user *bytes, size_t count, loff_t *at)
{
	unsigned int copied;

	if (wait_event_interruptible(outgoing_wait, !kfifo_is_empty(&outgoing)))
		return -ERESTARTSYS;
	return kfifo_to_user(&outgoing, bytes, count, &copied) ? -EFAULT : (ssize_t)copied;
}

static const struct file_operations operations = {
	.owner = THIS_MODULE,
	.read = read_wire,
	.write = write_wire,
};

static struct miscdevice wire = { .minor = MISC_DYNAMIC_MINOR, .name = "vib", .fops = &operations };

module_misc_device(wire);
MODULE_DESCRIPTION("Virtual InfiniBand adapters, for testing management software");
MODULE_LICENSE("Dual BSD/GPL");
