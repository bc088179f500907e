// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* libibumad shows only the MAD, so the headers around it are rebuilt from the address. */
#include "rmpp/umad/capture.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#define PCAP_MAGIC 0xa1b2c3d4
#define PCAP_LINK_ERF 197
#define ERF_INFINIBAND 21
#define ERF_VARYING_LENGTH 0x04
#define LRH_NEXT_IS_BTH 2
#define UD_SEND_ONLY 0x64
#define DEFAULT_PKEY 0xffff
#define NANOSECONDS 1000000000

struct file_header {
	uint32_t magic;
	uint16_t major, minor;
	uint32_t zone, accuracy, snap_length, link_type;
};

struct __attribute__((packed)) packet {
	uint8_t lane, sl_and_next; /* LRH */
	uint16_t dlid, words, slid;
	uint8_t opcode, flags; /* BTH */
	uint16_t pkey;
	uint32_t destination_qp, sequence;
	uint32_t qkey, source_qp; /* DETH */
	uint8_t mad[IBRMPP_MAD_SIZE];
	uint8_t icrc[4], vcrc[2];
};

struct __attribute__((packed)) erf {
	uint64_t time; /* 32.32 seconds, little-endian */
	uint8_t type, flags;
	uint16_t length, lost, wire_length;
	struct packet packet;
};

struct __attribute__((packed)) record {
	uint32_t seconds, microseconds, stored_length, length;
	struct erf erf;
};

void tg_capture_close(struct tg_capture *capture)
{
	if (capture->open)
		close(capture->fd);
	capture->open = false;
}

/* No signal may come of it: pwrite() refuses a pipe, and the size limit is checked first. */
static int write_whole(const struct tg_capture *capture, const uint8_t *bytes, size_t length)
{
	if (capture->size + length > capture->size_limit)
		return -EFBIG;
	for (size_t done = 0; done < length;) {
		ssize_t n = pwrite(capture->fd, bytes + done, length - done, capture->size + done);

		if (n > 0)
			done += n;
		else if (n == 0 || errno != EINTR)
			return n ? -errno : -ENOSPC;
	}
	return 0;
}

static void append(struct tg_capture *capture, const void *bytes, size_t length)
{
	capture->error = write_whole(capture, bytes, length);
	if (!capture->error) {
		capture->size += length;
		return;
	}
	/* Half a record would make readers call the file damaged. */
	while (ftruncate(capture->fd, capture->size) && errno == EINTR)
		continue;
	tg_capture_close(capture);
}

int tg_capture_open(struct tg_capture *capture, const char *path, uint16_t own_lid)
{
	const struct file_header header = { PCAP_MAGIC, 2, 4, 0, 0, UINT16_MAX, PCAP_LINK_ERF };
	struct rlimit limit = { .rlim_cur = RLIM_INFINITY };
	/* MADs carry keys, hence the mode. */
	int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NONBLOCK, 0600);

	if (fd < 0)
		return -errno;
	getrlimit(RLIMIT_FSIZE, &limit);
	*capture = (struct tg_capture){
		.size_limit = limit.rlim_cur,
		.fd = fd,
		.own_lid = own_lid,
		.open = true,
	};
	append(capture, &header, sizeof(header));
	return capture->error;
}

static struct packet wrap(const uint8_t *mad, uint16_t own_lid, const struct ibrmpp_umad_path *peer,
			  bool outgoing)
{
	struct packet packet = {
		.sl_and_next = peer->sl << 4 | LRH_NEXT_IS_BTH,
		.dlid = htobe16(outgoing ? peer->lid : own_lid),
		.words = htobe16(offsetof(struct packet, vcrc) / 4),
		.slid = htobe16(outgoing ? own_lid : peer->lid),
		.opcode = UD_SEND_ONLY,
		.pkey = htobe16(DEFAULT_PKEY),
		.destination_qp = htobe32(outgoing ? peer->qpn : 1),
		.qkey = htobe32(peer->qkey),
		.source_qp = htobe32(outgoing ? 1 : peer->qpn),
	};

	memcpy(packet.mad, mad, sizeof(packet.mad));
	return packet;
}

void tg_capture_add(struct tg_capture *capture, const uint8_t mad[IBRMPP_MAD_SIZE],
		    const struct ibrmpp_umad_path *peer, bool outgoing)
{
	struct record record;
	struct timespec now;

	if (!capture->open)
		return;
	clock_gettime(CLOCK_REALTIME, &now);
	record.seconds = now.tv_sec;
	record.microseconds = now.tv_nsec / 1000;
	record.stored_length = record.length = sizeof(record.erf);
	record.erf = (struct erf){
		.time = htole64((uint64_t)now.tv_sec << 32 |
				((uint64_t)now.tv_nsec << 32) / NANOSECONDS),
		.type = ERF_INFINIBAND,
		.flags = ERF_VARYING_LENGTH | outgoing, /* the low bits number the interface */
		.length = htobe16(sizeof(struct erf)),
		.wire_length = htobe16(sizeof(struct packet)),
		.packet = wrap(mad, capture->own_lid | peer->path_bits, peer, outgoing),
	};
	append(capture, &record, sizeof(record));
}
