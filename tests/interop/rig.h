/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Two agents on one port: Linux runs RMPP for one, and libibrmpp for the other. */
#ifndef TESTS_INTEROP_RIG_H
#define TESTS_INTEROP_RIG_H

#include <stdbool.h>

#include "rmpp/umad/ibrmpp-umad.h"

/* A method belongs to one agent of a port. */
#define METHOD_TO_LINUX 0x12
#define METHOD_TO_US 0x14
#define METHOD_RESPONSE 0x80

#define PLAIN (-1) /* as a length of data: one MAD without the Active flag */
#define PATIENCE 20000

struct message {
	uint8_t *bytes;
	size_t length;
};

struct rig {
	struct ibrmpp_umad *ours;
	struct ibrmpp_address self;
	int lent_port; /* to our transport, or -1 */
	int linux_port;
	int linux_agent;
	uint8_t mgmt_class;
	unsigned long segments; /* of Linux's, that were compared */
};

/* Ends the program unless the condition holds. */
#define REQUIRE(condition) ((condition) ? (void)0 : rig_fail(__FILE__, __LINE__, #condition))
_Noreturn void rig_fail(const char *file, int line, const char *condition);

void rig_open(struct rig *rig, uint8_t mgmt_class);
void rig_close(struct rig *rig);

struct message message_new(const struct rig *rig, uint8_t method, uint64_t tid, int data_length);
uint64_t message_tid(const void *bytes);

/* Compares all but the RMPP header, and takes over the TID's upper half, which Linux sets. */
void message_expect(struct message *expected, const void *bytes, size_t length);

void linux_send(struct rig *rig, const struct message *message, int timeout);

/* Keeps our side running until Linux delivers, and compares. */
void linux_expect(struct rig *rig, struct message *expected);

/* Receives from Linux, comparing each segment with ibrmpp_segment(), and then the whole. */
struct ibrmpp_address ours_expect(struct rig *rig, enum ibrmpp_event_type type,
				  struct message *expected);

#endif
