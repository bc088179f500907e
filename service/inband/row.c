// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/inband/row.h"

#include <math.h>
#include <string.h>

#include "trap/text.h"
#include "trap/wire.h"

#define LENGTH_SIZE 2
#define MORE 0x80 /* in a byte of a number that is not its last */

static uint64_t read_number(struct tg_codec *codec, uint64_t most)
{
	uint64_t value = 0;

	for (unsigned int shift = 0; shift < 64 && codec->at < codec->length; shift += 7) {
		const uint8_t byte = codec->in[codec->at++];
		const uint64_t bits = byte & (MORE - 1);

		value |= bits << shift;
		if (value >> shift != bits || value > most)
			break;
		if (!(byte & MORE))
			return value;
	}
	codec->failed = true;
	return 0;
}

uint64_t tg_codec_number(struct tg_codec *codec, uint64_t value, uint64_t most)
{
	uint64_t rest = value;

	if (!codec->out)
		return read_number(codec, most);
	for (; rest >= MORE; rest >>= 7)
		codec->out[codec->at++] = (uint8_t)rest | MORE;
	codec->out[codec->at++] = (uint8_t)rest;
	return value;
}

static void numbers(struct tg_codec *codec, uint64_t *values, size_t count)
{
	for (size_t i = 0; i < count; i++)
		values[i] = tg_codec_number(codec, values[i], UINT64_MAX);
}

static void real(struct tg_codec *codec, double *value)
{
	uint64_t bits;

	memcpy(&bits, value, sizeof(bits));
	numbers(codec, &bits, 1);
	memcpy(value, &bits, sizeof(bits));
	codec->failed |= !isfinite(*value) || *value < 0;
}

static void text(struct tg_codec *codec, char *field, size_t size)
{
	const size_t length = tg_codec_number(codec, strnlen(field, size - 1), UINT8_MAX);
	char raw[UINT8_MAX + 1] = "";

	if (codec->out) {
		memcpy(codec->out + codec->at, field, length);
	} else if (length <= codec->length - codec->at) {
		memcpy(raw, codec->in + codec->at, length);
		tg_text_clean(field, size, raw);
	} else {
		codec->failed = true;
		return;
	}
	codec->at += length;
}

static void flag(struct tg_codec *codec, bool *value)
{
	*value = tg_codec_number(codec, *value, 1);
}

static void walk_port(struct tg_codec *codec, struct tg_port *port)
{
	numbers(codec, &port->id.guid, 1);
	numbers(codec, &port->node_guid, 1);
	port->lid = tg_codec_number(codec, port->lid, UINT16_MAX);
	port->lmc = tg_codec_number(codec, port->lmc, 7);
	port->id.number = tg_codec_number(codec, port->id.number, UINT8_MAX);
	text(codec, port->name, sizeof(port->name));
}

/* What release 1.0.0 sends, in its order. */
static void walk_first_part(struct tg_codec *codec, struct tg_record *row)
{
	struct tg_end_record *end = &row->end;

	walk_port(codec, &end->port);
	walk_port(codec, &row->peer.port);
	end->state = tg_codec_number(codec, end->state, TG_STATES - 1);
	text(codec, row->reason, sizeof(row->reason));
	flag(codec, &end->chronic);
	flag(codec, &end->routed_around);
	numbers(codec, &end->first, 1);
	numbers(codec, &end->last, 1);
	numbers(codec, &end->since, 1);
	numbers(codec, &row->admin.muted_until, 1);
	numbers(codec, &row->release_at, 1);
	real(codec, &end->rate);
	end->run = tg_codec_number(codec, end->run, UINT32_MAX);
	numbers(codec, end->traps, TG_TRAP_KINDS);
	numbers(codec, end->reported, TG_TRAP_KINDS);
	numbers(codec, end->sent, TG_TRAP_KINDS);
	row->peer.state = tg_codec_number(codec, row->peer.state, TG_STATES - 1);
	numbers(codec, row->peer.traps, TG_TRAP_KINDS);
}

static void walk_role(struct tg_codec *codec, struct tg_end_record *end)
{
	end->port.type = tg_codec_number(codec, end->port.type, TG_NODE_SWITCH);
	flag(codec, &end->tracked);
	flag(codec, &end->switched_off);
}

static void walk_peer(struct tg_codec *codec, struct tg_end_record *peer)
{
	flag(codec, &peer->chronic);
	flag(codec, &peer->routed_around);
	numbers(codec, &peer->first, 1);
	numbers(codec, &peer->last, 1);
	numbers(codec, &peer->since, 1);
	real(codec, &peer->rate);
	peer->run = tg_codec_number(codec, peer->run, UINT32_MAX);
	numbers(codec, peer->reported, TG_TRAP_KINDS);
	numbers(codec, peer->sent, TG_TRAP_KINDS);
}

static void walk_note(struct tg_codec *codec, struct tg_note *note)
{
	numbers(codec, &note->time, 1);
	note->uid = tg_codec_number(codec, note->uid, UINT32_MAX);
	text(codec, note->text, sizeof(note->text));
}

static void walk_admin(struct tg_codec *codec, struct tg_record *row)
{
	struct tg_admin_record *admin = &row->admin;

	row->wanted = tg_codec_number(codec, row->wanted, TG_OFF);
	row->seen = tg_codec_number(codec, row->seen, TG_UNKNOWN);
	admin->side = tg_codec_number(codec, admin->side, 1);
	flag(codec, &admin->ordered);
	flag(codec, &admin->reset);
	flag(codec, &admin->recabled);
	admin->relapses = tg_codec_number(codec, admin->relapses, UINT8_MAX);
	numbers(codec, &admin->since, 1);
	numbers(codec, &admin->probation_until, 1);
	text(codec, admin->reason, sizeof(admin->reason));
	walk_note(codec, &admin->disable_note);
	walk_note(codec, &admin->mute_note);
}

static void walk_routes(struct tg_codec *codec, struct tg_record *row)
{
	flag(codec, &row->admin.forced);
	flag(codec, &row->admin.avoided);
	flag(codec, &row->admin.drained);
	walk_note(codec, &row->admin.drain_note);
	numbers(codec, &row->left.time, 1);
	numbers(codec, &row->left.routes, 1);
	row->left.groups = tg_codec_number(codec, row->left.groups, UINT32_MAX);
	text(codec, row->left.why, sizeof(row->left.why));
}

static void walk_causes(struct tg_codec *codec, struct tg_record *row)
{
	row->causes = tg_codec_number(codec, row->causes, (1 << TG_CAUSES) - 1);
	row->suspect = tg_codec_number(codec, row->suspect, TG_SUSPECT_SETTING);
	numbers(codec, &row->flaps, 1);
	for (struct tg_condition_record *each = row->conditions; each < row->conditions + TG_CAUSES;
	     each++) {
		numbers(codec, &each->since, 1);
		if (!each->since)
			continue;
		numbers(codec, &each->last, 1);
		numbers(codec, &each->until, 1);
		each->relapses = tg_codec_number(codec, each->relapses, UINT8_MAX);
		text(codec, each->evidence, sizeof(each->evidence));
	}
}

/* New fields go at the end, and a reader takes them only if the row goes on. */
static void walk_row(struct tg_codec *codec, struct tg_record *row)
{
	walk_first_part(codec, row);
	if (!codec->out && codec->at == codec->length)
		return;
	walk_role(codec, &row->end);
	walk_role(codec, &row->peer);
	walk_peer(codec, &row->peer);
	walk_admin(codec, row);
	row->pending = tg_codec_number(codec, row->pending, TG_PENDING_DRAIN);
	text(codec, row->failure, sizeof(row->failure));
	walk_routes(codec, row);
	walk_causes(codec, row);
	flag(codec, &row->admin.unexplained);
	flag(codec, &row->end.port.name_shared);
	flag(codec, &row->peer.port.name_shared);
}

size_t tg_row_write(uint8_t bytes[TG_LONGEST_ROW], const struct tg_record *row)
{
	struct tg_codec codec = { .out = bytes, .at = LENGTH_SIZE };
	struct tg_record copy = *row;

	walk_row(&codec, &copy);
	tg_put_be(bytes, LENGTH_SIZE, codec.at - LENGTH_SIZE);
	return codec.at;
}

size_t tg_row_read(const uint8_t *bytes, size_t length, struct tg_record *row)
{
	struct tg_codec codec = { .in = bytes, .at = LENGTH_SIZE };

	if (length < LENGTH_SIZE)
		return 0;
	codec.length = LENGTH_SIZE + tg_get_be(bytes, LENGTH_SIZE);
	if (codec.length > length)
		return 0;
	memset(row, 0, sizeof(*row));
	walk_row(&codec, row);
	return codec.failed ? 0 : codec.length;
}
