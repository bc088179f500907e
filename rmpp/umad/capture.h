/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* MADs in a pcap file, as the InfiniBand packets that Wireshark knows. */
#ifndef RMPP_UMAD_CAPTURE_H
#define RMPP_UMAD_CAPTURE_H

#include <stdbool.h>
#include <stdint.h>

#include "rmpp/umad/ibrmpp-umad.h"

/* All zeros is a closed one. */
struct tg_capture {
	uint64_t size;
	uint64_t size_limit;
	int fd;
	int error; /* why it closed itself */
	uint16_t own_lid;
	bool open;
};

int tg_capture_open(struct tg_capture *capture, const char *path, uint16_t own_lid);
void tg_capture_close(struct tg_capture *capture);
void tg_capture_add(struct tg_capture *capture, const uint8_t mad[IBRMPP_MAD_SIZE],
		    const struct ibrmpp_umad_path *peer, bool outgoing);

#endif
