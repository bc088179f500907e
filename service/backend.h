/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * What the operator's services can ask of the plugin. They know nothing of OpenSM.
 *
 * Each call copies what it returns. Those up to `order` may wait for OpenSM's subnet lock, so none
 * may be made on one of OpenSM's threads. The rest never do.
 */
#ifndef SERVICE_BACKEND_H
#define SERVICE_BACKEND_H

#include "cable/order.h"
#include "cable/record.h"
#include "config/port-spec.h"
#include "cable/copy.h"
#include "record/state.h"
#include "record/status.h"
#include "service/recent.h"
#include "service/warnings.h"
#include "fabric/inventory.h"
#include "plan/plan.h"
#include "fabric/listing.h"

struct tg_backend {
	void *context;
	const char *config_file; /* OpenSM's, or that of trapguard watch; or NULL */
	bool config_optional; /* it is watch's default file, which may come and go */
	const char *watch_options; /* the words on watch's command line; NULL in the plugin */
	const char *cache_folder; /* where OpenSM keeps guid2lid */
	uint64_t sm_guid;
	struct tg_recent *recent; /* nudged for a new revision, a stored one, and new counts */
	struct tg_warnings *warnings;
	struct tg_copies *copies;

	void (*status)(void *context, struct tg_status *status);

	/* Each fills up to `room` rows and moves `cursor`, which starts at 0. 0 means the end. */
	size_t (*ports)(void *context, uint32_t *cursor, struct tg_record *rows, size_t room);
	size_t (*inactive)(void *context, uint32_t *cursor, struct tg_record *rows, size_t room);
	size_t (*unread)(void *context, uint32_t *cursor, struct tg_record *rows, size_t room);
	size_t (*subscribers)(void *context, uint32_t *cursor, struct tg_subscriber_record *rows,
			      size_t room);

	/* Returns how many ports match best, trapped or not, and fills up to `room` of them. */
	size_t (*find)(void *context, const struct tg_port_spec *spec, struct tg_record *rows,
		       size_t room);

	/* Fills an empty listing. False without memory. */
	bool (*listing)(void *context, struct tg_listing *listing);

	/*
	 * Copies those blocks of the next switch's table, as the switch has confirmed them, and
	 * returns its GUID; or 0 at the end. It is NULL beside a foreign SM.
	 */
	uint64_t (*table)(void *context, uint32_t *cursor, const uint16_t *blocks, size_t count,
			  uint8_t *ports);

	/* Options that need a restart must be as they were. */
	void (*configure)(void *context, const struct tg_options *options);

	/* As tg_ledger_merge(). */
	void (*merge)(void *context, struct tg_merge *merge);

	/* As tg_ledger_order(). Both fill in the order's objection and warning themselves. */
	void (*preview)(void *context, const struct tg_order *order, struct tg_preview *preview);
	bool (*order)(void *context, const struct tg_order *order, char outcome[TG_DETAIL_SIZE],
		      char warning[TG_DETAIL_SIZE]);
	enum tg_order_progress (*progress)(void *context, const struct tg_order *order,
					   char outcome[TG_DETAIL_SIZE]);

	void (*options)(void *context, struct tg_options *options);

	/* A snapshot has all of the revision read before it. Disables wait for `stored`. */
	void (*revision)(void *context, uint64_t *revision);
	void (*snapshot)(void *context, struct tg_snapshot *snapshot);
	void (*stored)(void *context, uint64_t revision);
	void (*restore)(void *context, const struct tg_snapshot *snapshot);

	/* The inventory as text has all of the version that was read before it. */
	void (*inventory_version)(void *context, uint32_t *version);
	void (*inventory)(void *context, GString *text);
	void (*expect)(void *context, const struct tg_inventory_list *list);

	/* It takes the plan over, in place of the last. Like `expect`, it may wait for a sweep's
	 * copy. */
	void (*plan)(void *context, struct tg_plan *plan);

	/* As tg_ledger_collect(). */
	void (*collect)(void *context, struct tg_collection *collection);

	/* Gives the event its time, logs it, and adds it to `recent`. */
	void (*publish)(void *context, struct tg_event *event);
};

/* Publishes the event with that detail. */
__attribute__((format(printf, 3, 4))) static inline void
tg_backend_publish(const struct tg_backend *backend, struct tg_event *event, const char *format,
		   ...)
{
	va_list arguments;

	va_start(arguments, format);
	tg_event_describe(event, format, arguments);
	va_end(arguments);
	backend->publish(backend->context, event);
}

/* The same, for one that concerns no port. */
#define tg_backend_say(backend, what, ...) \
	tg_backend_publish(backend, &(struct tg_event){ .kind = (what) }, __VA_ARGS__)

#endif
