// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "record/codec.h"

#include <glib.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "trap/text.h"

#define MORE 0x80 /* in a byte of a number that is not its last */
#define TEXT_SIZE 512

static void put(struct tg_codec *codec, const void *bytes, size_t length)
{
	codec->failed |= length > codec->length - codec->at;
	if (codec->failed)
		return;
	memcpy(codec->out + codec->at, bytes, length);
	codec->at += length;
}

static uint64_t put_number(struct tg_codec *codec, uint64_t value, unsigned int base)
{
	char bytes[24];
	size_t length = 0;

	if (codec->tabs)
		length = sprintf(bytes, base == 16 ? "\t%" PRIx64 : "\t%" PRIu64, value);
	else
		for (uint64_t rest = value; rest || !length; rest >>= 7)
			bytes[length++] = (char)(rest >= MORE ? rest | MORE : rest);
	put(codec, bytes, length);
	return value;
}

static bool get_leb128(struct tg_codec *codec, uint64_t *value)
{
	for (unsigned int shift = 0; shift < 64 && codec->at < codec->length; shift += 7) {
		const uint8_t byte = codec->in[codec->at++];
		const uint64_t bits = byte & (MORE - 1);

		*value |= bits << shift;
		if (!(byte & MORE))
			return *value >> shift == bits;
	}
	return false;
}

static bool get_digits(struct tg_codec *codec, uint64_t *value, unsigned int base)
{
	const size_t start = codec->at + 1;
	size_t at = start;

	for (; at < codec->length && codec->in[at] != '\t'; at++) {
		const unsigned int byte = codec->in[at];
		const unsigned int digit = byte > '9' ? (byte | 0x20) - 'a' + 10 : byte - '0';

		if (digit >= base || !g_ascii_isxdigit(byte) ||
		    !g_uint64_checked_mul(value, *value, base) ||
		    !g_uint64_checked_add(value, *value, digit))
			return false;
	}
	codec->at = MIN(at, codec->length);
	return at > start;
}

static uint64_t number(struct tg_codec *codec, uint64_t value, uint64_t most, unsigned int base)
{
	if (codec->out)
		return put_number(codec, value, base);
	value = 0;
	if ((codec->tabs ? get_digits(codec, &value, base) : get_leb128(codec, &value)) &&
	    value <= most)
		return value;
	codec->failed = true;
	return 0;
}

uint64_t tg_codec_number(struct tg_codec *codec, uint64_t value, uint64_t most)
{
	return number(codec, value, most, 10);
}

uint64_t tg_codec_guid(struct tg_codec *codec, uint64_t value)
{
	return number(codec, value, UINT64_MAX, 16);
}

/* Returns the length of the text, and leaves the codec at its first byte. */
static size_t begin_text(struct tg_codec *codec)
{
	const uint8_t *tab;

	if (!codec->tabs)
		return tg_codec_number(codec, 0, UINT16_MAX);
	if (codec->at == codec->length)
		return SIZE_MAX;
	codec->at++;
	tab = memchr(codec->in + codec->at, '\t', codec->length - codec->at);
	return (tab ? (size_t)(tab - codec->in) : codec->length) - codec->at;
}

static void get_text(struct tg_codec *codec, char *text, size_t size)
{
	const size_t length = begin_text(codec), kept = MIN(length, TEXT_SIZE - 1);
	char raw[TEXT_SIZE];

	codec->failed |= length > codec->length - codec->at;
	if (codec->failed)
		return;
	memcpy(raw, codec->in + codec->at, kept);
	raw[kept] = '\0';
	tg_text_clean(text, size, raw);
	codec->at += length;
}

static void put_text(struct tg_codec *codec, const char *text, size_t size)
{
	char clean[TEXT_SIZE];

	tg_text_clean(clean, MIN(size, sizeof(clean)), text);
	if (codec->tabs)
		put(codec, "\t", 1);
	else
		put_number(codec, strlen(clean), 10);
	put(codec, clean, strlen(clean));
}

void tg_codec_text(struct tg_codec *codec, char *text, size_t size)
{
	if (codec->out)
		put_text(codec, text, size);
	else
		get_text(codec, text, size);
}
