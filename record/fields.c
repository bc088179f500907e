// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "record/fields.h"

bool tg_field_member(const struct tg_field *field, unsigned int index, struct tg_field *member)
{
	const bool counts = field->type == TG_FIELD_COUNTS;
	const size_t size = counts ? sizeof(uint64_t) : field->size;

	if (field->type == TG_FIELD_OBJECT)
		return (*member = field->fields[index]).type;
	*member = (struct tg_field){ .key = field->name_of(index),
				     .type = counts ? TG_FIELD_COUNT : TG_FIELD_OBJECT,
				     .offset = index * size,
				     .size = size,
				     .flags = counts ? TG_ADDED : TG_ADDED | TG_NULLABLE,
				     .fields = field->fields };
	return member->key;
}

int tg_field_find(const struct tg_field *field, const char *name)
{
	for (int i = 0; name && field->name_of(i); i++)
		if (!strcmp(name, field->name_of(i)))
			return i;
	return -1;
}
