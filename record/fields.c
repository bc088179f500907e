// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "record/fields.h"

#include <glib.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "trap/text.h"
#include "trap/time.h"

json_t *tg_json_text(const char *text)
{
	g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;

	return valid ? json_string(valid) : json_null();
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

static uint64_t load(const void *at, size_t size)
{
	switch (size) {
	case sizeof(uint8_t):
		return *(const uint8_t *)at;
	case sizeof(uint16_t):
		return *(const uint16_t *)at;
	case sizeof(uint32_t):
		return *(const uint32_t *)at;
	default:
		return *(const uint64_t *)at;
	}
}

static bool store(void *at, size_t size, uint64_t value)
{
	switch (size) {
	case sizeof(uint8_t):
		return (*(uint8_t *)at = value) == value;
	case sizeof(uint16_t):
		return (*(uint16_t *)at = value) == value;
	case sizeof(uint32_t):
		return (*(uint32_t *)at = value) == value;
	default:
		*(uint64_t *)at = value;
		return true;
	}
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

static json_t *write_members(json_t *object, const struct tg_field *field, const void *at)
{
	if (field->type == TG_FIELD_OBJECT)
		return tg_fields_write(object, field->fields, at);
	for (unsigned int i = 0; field->name_of(i); i++)
		json_object_set_new(object, field->name_of(i),
				    tg_json_count(((const uint64_t *)at)[i]));
	return object;
}

static json_t *write_set(const struct tg_field *field, uint64_t set)
{
	json_t *names = json_array();

	for (unsigned int i = 0; field->name_of(i); i++)
		if (set >> i & 1)
			json_array_append_new(names, json_string(field->name_of(i)));
	return names;
}

static json_t *write_value(const struct tg_field *field, const void *at)
{
	if (is_nullable(field) && !load(at, field->type == TG_FIELD_TEXT ? 1 : field->size))
		return json_null();
	switch (field->type) {
	case TG_FIELD_FLAG:
		return json_boolean(load(at, field->size));
	case TG_FIELD_COUNT:
		return tg_json_count(load(at, field->size));
	case TG_FIELD_RATE:
		return json_real((double)(uint64_t)(MIN(*(const double *)at, 1e12) * 100 + 0.5) /
				 100);
	case TG_FIELD_REAL:
		return json_real(*(const double *)at);
	case TG_FIELD_TEXT:
		return tg_json_text(at);
	case TG_FIELD_GUID:
		return tg_json_guid(load(at, field->size));
	case TG_FIELD_TIME:
		return tg_json_time((int64_t)(load(at, field->size) / TG_USEC));
	case TG_FIELD_CHOICE:
		return json_string(field->name_of(load(at, field->size)));
	case TG_FIELD_SET:
		return write_set(field, load(at, field->size));
	default:
		return write_members(json_object(), field, at);
	}
}

json_t *tg_fields_write(json_t *object, const struct tg_field *fields, const void *data)
{
	for (const struct tg_field *field = fields; field->type; field++) {
		const void *at = (const char *)data + field->offset;

		if (field->key)
			json_object_set_new(object, field->key, write_value(field, at));
		else
			write_members(object, field, at);
	}
	return object;
}

static bool read_count(const json_t *value, void *at, size_t size, uint64_t most)
{
	const json_int_t count = json_integer_value(value);

	return json_is_integer(value) && count >= 0 && (!most || (uint64_t)count <= most) &&
	       store(at, size, count);
}

static bool read_guid(const char *text, uint64_t *guid)
{
	guint64 value = 0;

	return text && g_str_has_prefix(text, "0x") &&
	       g_ascii_string_to_unsigned(text + 2, 16, 0, UINT64_MAX, &value, NULL) &&
	       store(guid, sizeof(*guid), value);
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

static bool read_choice(const char *text, const struct tg_field *field, void *at)
{
	for (unsigned int i = 0; text && field->name_of(i); i++)
		if (!strcmp(text, field->name_of(i)))
			return store(at, field->size, i);
	return false;
}

/* A name of a later release is left out. */
static bool read_set(const json_t *names, const struct tg_field *field, void *at)
{
	uint64_t set = 0;

	for (size_t index = 0; index < json_array_size(names); index++)
		for (unsigned int i = 0; field->name_of(i); i++)
			set |= (uint64_t)!g_strcmp0(json_string_value(json_array_get(names, index)),
						    field->name_of(i))
			       << i;
	return json_is_array(names) && store(at, field->size, set);
}

static bool read_scalar(const json_t *value, const struct tg_field *field, void *at)
{
	const char *text = json_string_value(value);

	switch (field->type) {
	case TG_FIELD_FLAG:
		return json_is_boolean(value) && store(at, field->size, json_is_true(value));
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
	case TG_FIELD_CHOICE:
		return read_choice(text, field, at);
	case TG_FIELD_SET:
		return read_set(value, field, at);
	default:
		return false;
	}
}

static bool blame(char why[TG_WHY_SIZE], const char *key)
{
	snprintf(why, TG_WHY_SIZE, "%s is missing or wrong", key);
	return false;
}

static bool read_members(const json_t *object, const struct tg_field *field, void *at, bool whole,
			 char why[TG_WHY_SIZE])
{
	if (field->type == TG_FIELD_OBJECT)
		return tg_fields_read(object, field->fields, at, whole, why);
	for (unsigned int i = 0; field->name_of(i); i++)
		if (!read_count(json_object_get(object, field->name_of(i)), (uint64_t *)at + i,
				sizeof(uint64_t), 0))
			return blame(why, field->name_of(i));
	return true;
}

static bool read_field(const json_t *object, const struct tg_field *field, void *at, bool whole,
		       char why[TG_WHY_SIZE])
{
	const json_t *value = field->key ? json_object_get(object, field->key) : object;
	const bool optional = field->flags & TG_ADDED || (field->flags & TG_OPTIONAL && !whole);

	if (!field->key && optional && !json_object_get(object, field->fields->key))
		return true;
	if ((!value && optional) || (json_is_null(value) && is_nullable(field)))
		return true;
	if (field->type >= TG_FIELD_COUNTS && (json_is_object(value) || !field->key))
		return read_members(value, field, at, whole, why);
	return read_scalar(value, field, at) || blame(why, field->key);
}

bool tg_fields_read(const json_t *object, const struct tg_field *fields, void *data, bool whole,
		    char why[TG_WHY_SIZE])
{
	for (const struct tg_field *field = fields; field->type; field++)
		if (!read_field(object, field, (char *)data + field->offset, whole, why))
			return false;
	return true;
}
