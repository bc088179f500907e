// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "record/json.h"

#include <glib.h>
#include <inttypes.h>
#include <stdio.h>

#include "trap/text.h"
#include "trap/time.h"

json_t *tg_json_text(const char *text)
{
	g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;

	return valid ? json_string(valid) : json_null();
}

bool tg_json_append_line(GString *text, json_t *json)
{
	g_autofree char *line = json_dumps(json, JSON_COMPACT | JSON_REAL_PRECISION(15));

	json_decref(json);
	return line && g_string_append_c(g_string_append(text, line), '\n');
}

json_t *tg_json_guid(uint64_t guid)
{
	return json_sprintf("0x%016" PRIx64, guid);
}

json_t *tg_json_time(int64_t microseconds)
{
	const time_t seconds = microseconds / G_USEC_PER_SEC;
	char text[32];
	struct tm utc;

	if (microseconds < 0 || !gmtime_r(&seconds, &utc) ||
	    !strftime(text, sizeof(text), "%Y-%m-%dT%H:%M:%S", &utc))
		return json_null();
	return json_sprintf("%s.%03dZ", text, (int)(microseconds % G_USEC_PER_SEC / 1000));
}

json_t *tg_json_count(uint64_t count)
{
	return json_integer((json_int_t)MIN(count, INT64_MAX));
}

static bool is_nullable(const struct tg_field *field)
{
	return field->flags & TG_NULLABLE || field->type == TG_FIELD_TIME ||
	       (field->type == TG_FIELD_CHOICE && !field->name_of(0)[0]);
}

static json_t *write_members(json_t *object, const struct tg_field *field, const void *data);

static json_t *write_list(const struct tg_field *field, const void *data)
{
	const uint32_t length =
		tg_field_load((const char *)data + field->length_offset, sizeof(length));
	const char *item = (const char *)data + field->offset;
	json_t *list = json_array();

	for (size_t i = 0; i < MIN(length, field->most); i++, item += field->size)
		json_array_append_new(list, tg_fields_write(json_object(), field->fields, item));
	return list;
}

static json_t *write_set(const struct tg_field *field, uint64_t set)
{
	json_t *names = json_array();

	for (unsigned int i = 0; field->name_of(i); i++)
		if (set >> i & 1)
			json_array_append_new(names, json_string(field->name_of(i)));
	return names;
}

static json_t *write_value(const struct tg_field *field, const void *data)
{
	const void *at = (const char *)data + field->offset;

	if (is_nullable(field) &&
	    !tg_field_load(at, field->type == TG_FIELD_TEXT ? 1 : field->size))
		return json_null();
	switch (field->type) {
	case TG_FIELD_FLAG:
		return json_boolean(tg_field_load(at, field->size));
	case TG_FIELD_COUNT:
		return tg_json_count(tg_field_load(at, field->size));
	case TG_FIELD_RATE:
		return json_real((double)(uint64_t)(MIN(*(const double *)at, 1e12) * 100 + 0.5) /
				 100);
	case TG_FIELD_REAL:
		return json_real(*(const double *)at);
	case TG_FIELD_TEXT:
		return tg_json_text(at);
	case TG_FIELD_GUID:
		return tg_json_guid(tg_field_load(at, field->size));
	case TG_FIELD_TIME:
		return tg_json_time((int64_t)(tg_field_load(at, field->size) / TG_USEC));
	case TG_FIELD_SECONDS:
		return json_real((double)*(const tg_time *)at / (double)TG_SEC);
	case TG_FIELD_CHOICE:
		return json_string(field->name_of(tg_field_load(at, field->size)));
	case TG_FIELD_SET:
		return write_set(field, tg_field_load(at, field->size));
	case TG_FIELD_LIST:
		return write_list(field, data);
	default:
		return write_members(json_object(), field, at);
	}
}

static json_t *write_members(json_t *object, const struct tg_field *field, const void *data)
{
	struct tg_field member;

	for (unsigned int i = 0; tg_field_member(field, i, &member); i++)
		if (member.key)
			json_object_set_new(object, member.key, write_value(&member, data));
		else
			write_members(object, &member, (const char *)data + member.offset);
	return object;
}

json_t *tg_fields_write(json_t *object, const struct tg_field *fields, const void *data)
{
	return write_members(object, &(struct tg_field)TG_GROUP(NULL, .fields = fields), data);
}

static bool read_count(const json_t *value, void *at, size_t size, uint64_t most)
{
	const json_int_t count = json_integer_value(value);

	return json_is_integer(value) && count >= 0 && (!most || (uint64_t)count <= most) &&
	       tg_field_store(at, size, count);
}

static bool read_guid(const char *text, uint64_t *guid)
{
	guint64 value = 0;

	return text && g_str_has_prefix(text, "0x") &&
	       g_ascii_string_to_unsigned(text + 2, 16, 0, UINT64_MAX, &value, NULL) &&
	       tg_field_store(guid, sizeof(*guid), value);
}

bool tg_json_read_time(const json_t *json, uint64_t *nanoseconds)
{
	const char *text = json_string_value(json);
	g_autoptr(GDateTime) date = text ? g_date_time_new_from_iso8601(text, NULL) : NULL;
	const int64_t seconds = date ? g_date_time_to_unix(date) : -1;

	if (seconds < 0 || (uint64_t)seconds >= TG_NEVER / TG_SEC - 1)
		return false;
	/* GLib reads the seconds as a double, and may come out a microsecond short. */
	*nanoseconds = seconds * TG_SEC + (g_date_time_get_microsecond(date) + 1) / 1000 * TG_MSEC;
	return true;
}

static bool read_set(const json_t *names, const struct tg_field *field, void *at)
{
	uint64_t set = 0;

	for (size_t i = 0; i < json_array_size(names); i++) {
		const int bit = tg_field_find(field, json_string_value(json_array_get(names, i)));

		set |= bit < 0 ? 0 : UINT64_C(1) << bit;
	}
	return json_is_array(names) && tg_field_store(at, field->size, set);
}

static bool read_scalar(const json_t *value, const struct tg_field *field, void *at)
{
	const char *text = json_string_value(value);

	switch (field->type) {
	case TG_FIELD_FLAG:
		return json_is_boolean(value) &&
		       tg_field_store(at, field->size, json_is_true(value));
	case TG_FIELD_COUNT:
		return read_count(value, at, field->size, field->most);
	case TG_FIELD_RATE:
	case TG_FIELD_REAL:
		return json_is_number(value) && (*(double *)at = json_number_value(value)) >= 0;
	case TG_FIELD_TEXT:
		tg_text_clean(at, field->size, text ?: "");
		return text;
	case TG_FIELD_GUID:
		return read_guid(text, at);
	case TG_FIELD_TIME:
		return tg_json_read_time(value, at);
	case TG_FIELD_SECONDS:
		*(tg_time *)at =
			(tg_time)(CLAMP(json_number_value(value), 0, 1e9) * 1e6 + 0.5) * TG_USEC;
		return json_is_number(value);
	case TG_FIELD_CHOICE:
		return tg_field_find(field, text) >= 0 &&
		       tg_field_store(at, field->size, tg_field_find(field, text));
	case TG_FIELD_SET:
		return read_set(value, field, at);
	default:
		return false;
	}
}

/* The length may have a key of its own, and then counts the items that are not listed too. */
static bool read_list(const json_t *list, const struct tg_field *field, void *data,
		      char why[TG_WHY_SIZE])
{
	const size_t count = MIN(json_array_size(list), field->most);
	uint32_t *length = (void *)((char *)data + field->length_offset);
	char *item = (char *)data + field->offset;

	*length = MAX(*length, count);
	for (size_t i = 0; i < count; i++, item += field->size)
		if (!tg_fields_read(json_array_get(list, i), field->fields, item, why))
			return false;
	return true;
}

static bool read_field(const json_t *object, const struct tg_field *field, void *data,
		       char why[TG_WHY_SIZE])
{
	const json_t *value = field->key ? json_object_get(object, field->key) : object;
	void *at = (char *)data + field->offset;
	struct tg_field member;

	if ((!value && field->flags & TG_ADDED) || (json_is_null(value) && is_nullable(field)))
		return true;
	if (field->type == TG_FIELD_LIST && json_is_array(value))
		return read_list(value, field, data, why);
	if (field->type > TG_FIELD_LIST && (json_is_object(value) || !field->key)) {
		for (unsigned int i = 0; tg_field_member(field, i, &member); i++)
			if (!read_field(value, &member, at, why))
				return false;
		return true;
	}
	if (read_scalar(value, field, at))
		return true;
	snprintf(why, TG_WHY_SIZE, "%s is missing or wrong", field->key);
	return false;
}

bool tg_fields_read(const json_t *object, const struct tg_field *fields, void *data,
		    char why[TG_WHY_SIZE])
{
	return read_field(object, &(struct tg_field)TG_GROUP(NULL, .fields = fields), data, why);
}
