/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The table of ports as it crosses the fabric. See docs/protocols.md. */
#ifndef SERVICE_INBAND_TABLE_H
#define SERVICE_INBAND_TABLE_H

#include "cable/record.h"

#define TG_TABLE_HEADER 12

struct tg_table_writer {
	uint8_t *bytes;
	size_t room;
	size_t length;
	uint32_t rows;
	uint32_t omitted;
	bool filtered; /* by P_Key, whether or not that has hidden a row */
};

/* `room` is at least TG_TABLE_HEADER. */
struct tg_table_writer tg_table_begin(uint8_t *bytes, size_t room);

/* Counts the row as omitted if it has no room. The last quarter is kept for ports in trouble. */
void tg_table_add(struct tg_table_writer *writer, const struct tg_record *row);

/* Returns the table's length. */
size_t tg_table_end(struct tg_table_writer *writer);

/* `row` is borrowed, its states are in range, and its texts are safe to print. */
typedef void tg_table_row_fn(void *data, const struct tg_record *row);

/* Takes any bytes. Returns what is wrong with them, perhaps after some rows, or NULL. */
const char *tg_table_read(const uint8_t *bytes, size_t length, tg_table_row_fn *each, void *data,
			  uint32_t *omitted);

/* Of a table that has been read. */
bool tg_table_is_filtered(const uint8_t *bytes);

/* False for 0, and for OpenSM's default in either byte order: opensm.conf mentions both. */
bool tg_is_secret_key(uint64_t key);

/* Takes out what operators wrote, and who they are. */
void tg_remove_notes(struct tg_record *row);

/* The fixed places take 3,328 bytes at most, other keys 1,500, and a later cause 400. */
#define TG_LONGEST_ROW (5120 + 400 * TG_CAUSES)

/* Both return the bytes that the row takes, with its length. Reading takes any, and may give 0. */
size_t tg_row_write(uint8_t bytes[TG_LONGEST_ROW], const struct tg_record *row);
size_t tg_row_read(const uint8_t *bytes, size_t length, struct tg_record *row);

#endif
