// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "trap/training.h"

#include <glib.h>
#include <string.h>

enum offset {
	AT_WIDTH_ENABLED = 29,
	AT_WIDTH = 31,
	AT_SPEED = 35, /* above LinkSpeedEnabled */
	AT_EXTENDED_2 = 56, /* active in bits 5 and 6, and enabled in the low three */
	AT_EXTENDED = 62, /* active, above supported */
	AT_EXTENDED_ENABLED = 63,
	AT_FDR10_ENABLED = 11, /* these two are of MlnxExtPortInfo */
	AT_FDR10 = 15,
	AT_FEC_SUPPORTED = 3, /* and these of PortInfoExtended */
	AT_FEC_MODE = 5,
};

enum speed {
	QDR = 2,
	FDR10,
	FDR,
	EDR,
	HDR,
	NDR,
	XDR,
};

static const struct step {
	const char *name;
	double factor, nominal;
} widths[] = { { "1x", 1, 1 }, { "2x", 2, 2 }, { "4x", 4, 4 }, { "8x", 8, 8 }, { "12x", 12, 12 } },
  speeds[] = { { "SDR", 2e9, 2.5 },   { "DDR", 4e9, 5 },      { "QDR", 8e9, 10 },
	       { "FDR10", 10e9, 10 }, { "FDR", 13.64e9, 14 }, { "EDR", 25e9, 25 },
	       { "HDR", 50e9, 50 },   { "NDR", 100e9, 100 },  { "XDR", 200e9, 200 } };

/* On the wire 2x, which came last, is above 12x. */
static uint8_t width_set(unsigned int wire)
{
	return (wire & 0x01) | (wire & 0x10) >> 3 | (wire & 0x0e) << 1;
}

static uint16_t speed_set(unsigned int basic, unsigned int extended, unsigned int extended_2,
			  bool has_extended)
{
	return (basic & 0x07) | (has_extended ? (extended & 0x0f) << FDR | !!extended_2 << XDR : 0);
}

static unsigned int best(unsigned int set)
{
	return set ? 1U << g_bit_nth_msf(set, -1) : 0;
}

struct tg_training tg_training_decode(const struct tg_port_info *info, bool extended)
{
	const uint8_t *bytes = info->bytes;

	return (struct tg_training){
		.width = best(width_set(bytes[AT_WIDTH])),
		.enabled_widths = width_set(bytes[AT_WIDTH_ENABLED]),
		.speed = best(speed_set(bytes[AT_SPEED] >> 4, bytes[AT_EXTENDED] >> 4,
					bytes[AT_EXTENDED_2] & 0x60, extended)),
		.enabled_speeds =
			speed_set(bytes[AT_SPEED], bytes[AT_EXTENDED_ENABLED] & bytes[AT_EXTENDED],
				  bytes[AT_EXTENDED_2] & 0x07, extended),
	};
}

bool tg_training_lacks_extended(const struct tg_port_info *info)
{
	return !info->bytes[AT_EXTENDED];
}

void tg_training_add_fdr10(struct tg_training *training, const uint8_t *vendor_info)
{
	training->enabled_speeds |= (vendor_info[AT_FDR10_ENABLED] & 1) << FDR10;
	if (training->speed == 1 << QDR && vendor_info[AT_FDR10] & 1)
		training->speed = 1 << FDR10;
}

struct tg_training tg_training_of_port(const struct tg_port_info *info, bool extended,
				       const uint8_t *vendor_info)
{
	struct tg_training training = tg_training_decode(info, extended);

	tg_training_add_fdr10(&training, vendor_info);
	return training;
}

struct tg_training tg_training_of_link(struct tg_training end, struct tg_training other)
{
	end.enabled_widths &= other.enabled_widths;
	end.enabled_speeds &= other.enabled_speeds;
	return end;
}

bool tg_training_is_hdr(struct tg_training link)
{
	return link.speed >= 1 << HDR;
}

bool tg_training_is_ndr(struct tg_training link)
{
	return link.speed >= 1 << NDR;
}

/* Modes 2 and 3 are RS(528,514) and its low-latency form, and 4 is RS(544,514). */
enum tg_fec tg_fec_decode(const uint8_t *extended_info)
{
	const unsigned int mode =
		extended_info[AT_FEC_SUPPORTED] & 1 ? extended_info[AT_FEC_MODE] : 0;

	return mode < 2 ? TG_FEC_NO_RS : mode == 4 ? TG_FEC_KP4 : TG_FEC_RS;
}

static struct step step_of(const struct step *steps, size_t count, unsigned int set)
{
	const size_t index = g_bit_nth_msf(set, -1);

	return index < count ? steps[index] : (struct step){ "unknown", 0, 0 };
}

double tg_training_bits(struct tg_training link)
{
	return step_of(widths, G_N_ELEMENTS(widths), link.width).factor *
	       step_of(speeds, G_N_ELEMENTS(speeds), link.speed).factor;
}

const char *tg_width_name(uint8_t set)
{
	return step_of(widths, G_N_ELEMENTS(widths), set).name;
}

const char *tg_speed_name(uint16_t set)
{
	return step_of(speeds, G_N_ELEMENTS(speeds), set).name;
}

unsigned int tg_training_gigabits(struct tg_training link)
{
	return (unsigned int)(step_of(widths, G_N_ELEMENTS(widths), link.width).nominal *
			      step_of(speeds, G_N_ELEMENTS(speeds), link.speed).nominal);
}

struct tg_training tg_training_parse(const char *text)
{
	struct tg_training link = { .width = TG_WIDTH_4X };

	for (size_t i = 0; i < G_N_ELEMENTS(widths); i++) {
		if (!g_ascii_strncasecmp(text, widths[i].name, strlen(widths[i].name))) {
			link.width = 1 << i;
			text += strlen(widths[i].name);
			break;
		}
	}
	for (size_t i = 0; i < G_N_ELEMENTS(speeds); i++)
		if (!g_ascii_strcasecmp(text + strspn(text, " "), speeds[i].name))
			link.speed = 1 << i;
	return link.speed ? link : (struct tg_training){ 0 };
}

unsigned int tg_width_lanes(uint8_t set)
{
	return (unsigned int)step_of(widths, G_N_ELEMENTS(widths), set).factor;
}
