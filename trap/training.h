/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The width and speed that a link has trained at, and those that it might have. */
#ifndef TRAP_TRAINING_H
#define TRAP_TRAINING_H

#include "trap/port-info.h"

#define TG_WIDTH_1X (1 << 0)
#define TG_WIDTH_4X (1 << 2)

enum tg_fec {
	TG_FEC_UNKNOWN,
	TG_FEC_NO_RS,
	TG_FEC_RS,
	TG_FEC_KP4,
};

/* Sets, in which a higher bit is better. The active ones have one member. */
struct tg_training {
	uint8_t width, enabled_widths;
	uint16_t speed, enabled_speeds;
	uint8_t fec; /* enum tg_fec */
	bool from_dump; /* so that what is enabled is not known */
};

/* `extended` says whether the node has extended speeds. */
struct tg_training tg_training_decode(const struct tg_port_info *info, bool extended);

/* Whether they were left out, as they may be unless bit 31 of the modifier is set. */
bool tg_training_lacks_extended(const struct tg_port_info *info);

/* FDR10 passes for QDR in PortInfo. This takes the 64 bytes of MlnxExtPortInfo. */
void tg_training_add_fdr10(struct tg_training *training, const uint8_t *vendor_info);

/* Both of those, for a port whose MlnxExtPortInfo is at hand, or zero. */
struct tg_training tg_training_of_port(const struct tg_port_info *info, bool extended,
				       const uint8_t *vendor_info);

/* With what both ends have enabled, since a limit that someone has set is no fault. */
struct tg_training tg_training_of_link(struct tg_training end, struct tg_training other);

static inline bool tg_training_is_narrow(struct tg_training link)
{
	return link.width && link.enabled_widths >= 2 * link.width;
}

static inline bool tg_training_is_slow(struct tg_training link)
{
	return link.speed && link.enabled_speeds >= 2 * link.speed;
}

/* Each is true of faster links too. */
bool tg_training_is_hdr(struct tg_training link);
bool tg_training_is_ndr(struct tg_training link);

/* From PortInfoExtended. */
enum tg_fec tg_fec_decode(const uint8_t *extended_info);

/* Bits of data a second, in one direction; 0 if it is not known. */
double tg_training_bits(struct tg_training link);

/* These name the best of a set. */
const char *tg_width_name(uint8_t set);
const char *tg_speed_name(uint16_t set);

/* Gb/s as a data sheet gives them, such as 200 for 4x HDR; 0 if it is not known. */
unsigned int tg_training_gigabits(struct tg_training link);

/* From "4xHDR" or "HDR", in any letter case; the second is 4x. Zero for any other text. */
struct tg_training tg_training_parse(const char *text);

/* 0 if the width is not known. */
unsigned int tg_width_lanes(uint8_t set);

#endif
