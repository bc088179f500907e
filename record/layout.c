// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "record/layout.h"

#include <glib.h>

#include "trap/time.h"

#define PAIR_SIZE 512

/* Among the columns that have no fixed place. */
static const struct tg_column *find_keyed(const struct tg_layout *layout, const char *key)
{
	for (unsigned int i = layout->fixed; i < layout->count; i++)
		if (!strcmp(layout->columns[i].key, key))
			return &layout->columns[i];
	return NULL;
}

static uint64_t most_of(const struct tg_field *field)
{
	unsigned int last = 0;

	if (field->type == TG_FIELD_RATE || field->type == TG_FIELD_REAL)
		return tg_field_load(&(double){ DBL_MAX }, sizeof(double));
	if (field->type != TG_FIELD_CHOICE)
		return field->type == TG_FIELD_FLAG ? 1 : field->most ?: UINT64_MAX;
	while (field->name_of(last + 1))
		last++;
	return last;
}

static void add_column(struct tg_layout *layout, const char *key, struct tg_field field,
		       unsigned int bit)
{
	struct tg_column *column = &layout->columns[layout->count];

	g_assert(layout->count < TG_MOST_COLUMNS && strlen(key) < TG_KEY_SIZE);
	layout->count++;
	field.most = most_of(&field);
	*column = (struct tg_column){ .field = field, .bit = bit };
	g_strlcpy(column->key, key, sizeof(column->key));
}

static void add_field(struct tg_layout *layout, const char *path, struct tg_field field)
{
	g_autofree char *key = g_strconcat(path, *path && field.key ? "." : "", field.key, NULL);
	struct tg_field member;

	for (unsigned int i = 0; field.type > TG_FIELD_LIST && tg_field_member(&field, i, &member);
	     i++) {
		member.offset += field.offset;
		add_field(layout, key, member);
	}
	for (unsigned int i = 0; field.type == TG_FIELD_SET && field.name_of(i); i++) {
		g_autofree char *name = g_strconcat(key, ".", field.name_of(i), NULL);

		member = field;
		member.type = TG_FIELD_FLAG;
		add_column(layout, name, member, i);
	}
	if (field.type < TG_FIELD_SET)
		add_column(layout, key, field, 0);
}

static void fix_columns(struct tg_layout *layout, const struct tg_fixed *fixed)
{
	g_auto(GStrv) names = g_strsplit(fixed->keys, " ", -1);
	struct tg_column *first = &layout->columns[layout->fixed], moved;

	for (char **name = names; *name; name++) {
		g_autofree char *key = g_strconcat(fixed->prefix, *name, NULL);
		struct tg_column *found = (struct tg_column *)find_keyed(layout, key);

		g_assert(found);
		moved = *found;
		*found = layout->columns[layout->fixed];
		layout->columns[layout->fixed++] = moved;
	}
	first->packing = fixed->packing;
	first->span = g_strv_length(names);
}

const struct tg_layout *tg_layout_get(struct tg_layout *layout, const struct tg_field *fields,
				      const struct tg_fixed *fixed)
{
	if (!g_once_init_enter(&layout->ready))
		return layout;
	add_field(layout, "", (struct tg_field)TG_GROUP(NULL, .fields = fields));
	for (; fixed->keys; fixed++)
		fix_columns(layout, fixed);
	g_once_init_leave(&layout->ready, 1);
	return layout;
}

static uint64_t value_of(const struct tg_column *column, const void *data)
{
	const struct tg_field *field = &column->field;
	const uint64_t value = tg_field_load((const char *)data + field->offset,
					     field->type == TG_FIELD_TEXT ? 1 : field->size);

	return field->type == TG_FIELD_FLAG ? value >> column->bit & 1 : value;
}

/* It adds to what is there, since the flags of a set share their place. */
static void store(struct tg_codec *codec, const struct tg_column *column, void *data,
		  uint64_t value)
{
	void *at = (char *)data + column->field.offset;
	const size_t size = column->field.size;

	if (value && !codec->out)
		codec->failed |=
			!tg_field_store(at, size,
					column->field.type == TG_FIELD_FLAG ?
						tg_field_load(at, size) | value << column->bit :
						value);
}

/* As text, times are in milliseconds, and every number fits a signed 64-bit integer. */
static uint64_t walk_number(struct tg_codec *codec, const struct tg_field *field, uint64_t value)
{
	const uint64_t most = MIN(field->most, INT64_MAX);

	if (field->type == TG_FIELD_GUID)
		return tg_codec_guid(codec, value);
	if (!codec->tabs)
		return tg_codec_number(codec, value, field->most);
	if (field->type == TG_FIELD_TIME)
		return tg_codec_number(codec, MIN(value, most) / TG_MSEC, most / TG_MSEC) * TG_MSEC;
	return tg_codec_number(codec, MIN(value, most), most);
}

static void walk_value(struct tg_codec *codec, const struct tg_column *column, void *data)
{
	const struct tg_field *field = &column->field;

	if (field->type == TG_FIELD_TEXT)
		tg_codec_text(codec, (char *)data + field->offset, field->size);
	else
		store(codec, column, data,
		      walk_number(codec, field, codec->out ? value_of(column, data) : 0));
}

static void walk_bits(struct tg_codec *codec, const struct tg_column *first, void *data)
{
	uint64_t bits = 0;

	for (unsigned int i = 0; i < first->span; i++)
		bits |= value_of(first + i, data) << i;
	bits = tg_codec_number(codec, bits, UINT64_MAX);
	for (unsigned int i = 0; i < first->span; i++)
		store(codec, first + i, data, bits >> i & 1);
}

/* Returns how many columns it has dealt with. */
static unsigned int walk_fixed(struct tg_codec *codec, const struct tg_column *column, void *data)
{
	if (column->packing == TG_PACK_BITS) {
		walk_bits(codec, column, data);
		return column->span;
	}
	walk_value(codec, column, data);
	return column->packing == TG_PACK_IF_SET && !value_of(column, data) ? column->span : 1;
}

/* The value is in the form that it has after a tab, but a choice goes by its name. */
static void write_keyed(struct tg_codec *codec, const struct tg_column *column, void *data)
{
	char pair[PAIR_SIZE] = "";
	const size_t length = g_strlcpy(pair, column->key, sizeof(pair));
	struct tg_codec value = {
		.out = (uint8_t *)pair, .at = length, .length = sizeof(pair) - 1, .tabs = true
	};

	if (column->field.type == TG_FIELD_CHOICE)
		tg_codec_text(&value, (char *)column->field.name_of(value_of(column, data)) ?: "",
			      TG_KEY_SIZE);
	else
		walk_value(&value, column, data);
	pair[length] = '=';
	tg_codec_text(codec, pair, sizeof(pair));
}

static void read_keyed(const struct tg_layout *layout, struct tg_codec *codec, void *data)
{
	char pair[PAIR_SIZE] = "", *text = pair;
	struct tg_codec value = { .in = (uint8_t *)pair, .tabs = true };
	const struct tg_column *column;

	tg_codec_text(codec, pair, sizeof(pair));
	value.length = strlen(pair);
	column = find_keyed(layout, strsep(&text, "="));
	value.at = strlen(pair);
	if (text && column && column->field.type == TG_FIELD_CHOICE)
		store(codec, column, data, MAX(tg_field_find(&column->field, text), 0));
	else if (text && column)
		walk_value(&value, column, data);
	codec->failed |= value.failed || (*pair && !text);
}

void tg_layout_walk(const struct tg_layout *layout, struct tg_codec *codec, void *data)
{
	const struct tg_column *column = layout->columns;

	while (column < layout->columns + layout->fixed)
		column += walk_fixed(codec, column, data);
	for (; codec->out && column < layout->columns + layout->count; column++)
		if (value_of(column, data))
			write_keyed(codec, column, data);
	while (!codec->out && !codec->failed && codec->at < codec->length)
		read_keyed(layout, codec, data);
}
