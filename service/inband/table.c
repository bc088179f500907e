// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/inband/table.h"

#include <math.h>
#include <string.h>

#include "service/inband/request.h"
#include "trap/text.h"
#include "trap/wire.h"

#define LENGTH_SIZE 2
#define LONGEST_ROW 3328 /* under 120 numbers of up to 10 bytes, and 13 texts of up to 161 */
#define MORE 0x80 /* in a byte of a number that is not its last */

enum offset {
	AT_VERSION = 0,
	AT_HEADER_SIZE = 2,
	AT_ROWS = 4,
	AT_OMITTED = 8,
};

/* One walk over a row serves both directions, so that they cannot disagree. */
struct codec {
	uint8_t *out; /* NULL when reading */
	const uint8_t *in;
	size_t at;
	size_t length; /* of `in` */
	bool failed;
};

static uint64_t read_number(struct codec *codec, uint64_t most)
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

/* Returns `value` when writing, and what it read otherwise. */
static uint64_t number(struct codec *codec, uint64_t value, uint64_t most)
{
	uint64_t rest = value;

	if (!codec->out)
		return read_number(codec, most);
	for (; rest >= MORE; rest >>= 7)
		codec->out[codec->at++] = (uint8_t)rest | MORE;
	codec->out[codec->at++] = (uint8_t)rest;
	return value;
}

static void numbers(struct codec *codec, uint64_t *values, size_t count)
{
	for (size_t i = 0; i < count; i++)
		values[i] = number(codec, values[i], UINT64_MAX);
}

static void real(struct codec *codec, double *value)
{
	uint64_t bits;

	memcpy(&bits, value, sizeof(bits));
	numbers(codec, &bits, 1);
	memcpy(value, &bits, sizeof(bits));
	codec->failed |= !isfinite(*value) || *value < 0;
}

static void text(struct codec *codec, char *field, size_t size)
{
	const size_t length = number(codec, strnlen(field, size - 1), UINT8_MAX);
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

static void flag(struct codec *codec, bool *value)
{
	*value = number(codec, *value, 1);
}

static void walk_port(struct codec *codec, struct tg_port *port)
{
	numbers(codec, &port->id.guid, 1);
	numbers(codec, &port->node_guid, 1);
	port->lid = number(codec, port->lid, UINT16_MAX);
	port->lmc = number(codec, port->lmc, 7);
	port->id.number = number(codec, port->id.number, UINT8_MAX);
	text(codec, port->name, sizeof(port->name));
}

/* What release 1.0.0 sends, in its order. */
static void walk_first_part(struct codec *codec, struct tg_record *row)
{
	struct tg_end_record *end = &row->end;

	walk_port(codec, &end->port);
	walk_port(codec, &row->peer.port);
	end->state = number(codec, end->state, TG_STATES - 1);
	text(codec, row->reason, sizeof(row->reason));
	flag(codec, &end->chronic);
	flag(codec, &end->routed_around);
	numbers(codec, &end->first, 1);
	numbers(codec, &end->last, 1);
	numbers(codec, &end->since, 1);
	numbers(codec, &row->service.muted_until, 1);
	numbers(codec, &row->release_at, 1);
	real(codec, &end->rate);
	end->run = number(codec, end->run, UINT32_MAX);
	numbers(codec, end->traps, TG_TRAP_KINDS);
	numbers(codec, end->reported, TG_TRAP_KINDS);
	numbers(codec, end->sent, TG_TRAP_KINDS);
	row->peer.state = number(codec, row->peer.state, TG_STATES - 1);
	numbers(codec, row->peer.traps, TG_TRAP_KINDS);
}

static void walk_role(struct codec *codec, struct tg_end_record *end)
{
	end->port.type = number(codec, end->port.type, TG_NODE_SWITCH);
	flag(codec, &end->tracked);
	flag(codec, &end->switched_off);
}

static void walk_peer(struct codec *codec, struct tg_end_record *peer)
{
	flag(codec, &peer->chronic);
	flag(codec, &peer->routed_around);
	numbers(codec, &peer->first, 1);
	numbers(codec, &peer->last, 1);
	numbers(codec, &peer->since, 1);
	real(codec, &peer->rate);
	peer->run = number(codec, peer->run, UINT32_MAX);
	numbers(codec, peer->reported, TG_TRAP_KINDS);
	numbers(codec, peer->sent, TG_TRAP_KINDS);
}

static void walk_note(struct codec *codec, struct tg_note *note)
{
	numbers(codec, &note->time, 1);
	note->uid = number(codec, note->uid, UINT32_MAX);
	text(codec, note->text, sizeof(note->text));
}

static void walk_service(struct codec *codec, struct tg_service *service)
{
	service->wanted = number(codec, service->wanted, TG_OFF);
	service->seen = number(codec, service->seen, TG_UNKNOWN);
	service->side = number(codec, service->side, 1);
	flag(codec, &service->ordered);
	flag(codec, &service->reset);
	flag(codec, &service->recabled);
	service->relapses = number(codec, service->relapses, UINT8_MAX);
	numbers(codec, &service->since, 1);
	numbers(codec, &service->probation_until, 1);
	text(codec, service->reason, sizeof(service->reason));
	walk_note(codec, &service->disable_note);
	walk_note(codec, &service->mute_note);
}

static void walk_routes(struct codec *codec, struct tg_record *row)
{
	flag(codec, &row->service.forced);
	flag(codec, &row->service.avoided);
	flag(codec, &row->service.drained);
	walk_note(codec, &row->service.drain_note);
	numbers(codec, &row->left.time, 1);
	numbers(codec, &row->left.routes, 1);
	row->left.groups = number(codec, row->left.groups, UINT32_MAX);
	text(codec, row->left.why, sizeof(row->left.why));
}

static void walk_causes(struct codec *codec, struct tg_record *row)
{
	row->causes = number(codec, row->causes, (1 << TG_CAUSES) - 1);
	row->suspect = number(codec, row->suspect, TG_SUSPECT_SETTING);
	numbers(codec, &row->flaps, 1);
	for (struct tg_condition_record *each = row->conditions; each < row->conditions + TG_CAUSES;
	     each++) {
		numbers(codec, &each->since, 1);
		if (!each->since)
			continue;
		numbers(codec, &each->last, 1);
		numbers(codec, &each->until, 1);
		each->relapses = number(codec, each->relapses, UINT8_MAX);
		text(codec, each->evidence, sizeof(each->evidence));
	}
}

/* New fields go at the end, and a reader takes them only if the row goes on. */
static void walk_row(struct codec *codec, struct tg_record *row)
{
	walk_first_part(codec, row);
	if (!codec->out && codec->at == codec->length)
		return;
	walk_role(codec, &row->end);
	walk_role(codec, &row->peer);
	walk_peer(codec, &row->peer);
	walk_service(codec, &row->service);
	row->pending = number(codec, row->pending, TG_PENDING_DRAIN);
	text(codec, row->failure, sizeof(row->failure));
	walk_routes(codec, row);
	walk_causes(codec, row);
}

struct tg_table_writer tg_table_begin(uint8_t *bytes, size_t room)
{
	memset(bytes, 0, TG_TABLE_HEADER);
	bytes[AT_VERSION] = TG_INBAND_VERSION;
	tg_put_be(bytes + AT_HEADER_SIZE, 2, TG_TABLE_HEADER);
	return (struct tg_table_writer){ .bytes = bytes, .room = room, .length = TG_TABLE_HEADER };
}

void tg_table_add(struct tg_table_writer *writer, const struct tg_record *row)
{
	const bool troubled = row->end.state >= TG_NOISY || row->end.chronic || row->causes;
	const size_t room = troubled ? writer->room : writer->room / 4 * 3;
	uint8_t packed[LONGEST_ROW];
	struct codec codec = { .out = packed, .at = LENGTH_SIZE };
	struct tg_record copy = *row;

	walk_row(&codec, &copy);
	if (writer->length + codec.at > room) {
		writer->omitted++;
		return;
	}
	tg_put_be(packed, LENGTH_SIZE, codec.at - LENGTH_SIZE);
	memcpy(writer->bytes + writer->length, packed, codec.at);
	writer->length += codec.at;
	writer->rows++;
}

size_t tg_table_end(struct tg_table_writer *writer)
{
	tg_put_be(writer->bytes + AT_ROWS, 4, writer->rows);
	tg_put_be(writer->bytes + AT_OMITTED, 4, writer->omitted);
	return writer->length;
}

/* Returns the bytes that it took, or 0. */
static size_t read_row(const uint8_t *bytes, size_t length, struct tg_record *row)
{
	struct codec codec = { .in = bytes, .at = LENGTH_SIZE };

	if (length < LENGTH_SIZE)
		return 0;
	codec.length = LENGTH_SIZE + tg_get_be(bytes, LENGTH_SIZE);
	if (codec.length > length)
		return 0;
	memset(row, 0, sizeof(*row));
	walk_row(&codec, row);
	return codec.failed ? 0 : codec.length;
}

const char *tg_table_read(const uint8_t *bytes, size_t length, tg_table_row_fn *each, void *data,
			  uint32_t *omitted)
{
	size_t at;

	if (length < TG_TABLE_HEADER)
		return "it is too short for a header";
	if (bytes[AT_VERSION] != TG_INBAND_VERSION)
		return "it is of another version";
	at = tg_get_be(bytes + AT_HEADER_SIZE, 2);
	if (at < TG_TABLE_HEADER || at > length)
		return "its header has a wrong size";
	*omitted = tg_get_be(bytes + AT_OMITTED, 4);
	for (uint32_t left = tg_get_be(bytes + AT_ROWS, 4); left; left--) {
		struct tg_record row;
		const size_t taken = read_row(bytes + at, length - at, &row);

		if (!taken)
			return "a row is cut short, or has a value out of range";
		each(data, &row);
		at += taken;
	}
	return at == length ? NULL : "it goes on after its last row";
}
