// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Segmenting and reassembly against a plain memcpy loop over the same segments. */
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "rmpp/ibrmpp.h"
#include "tests/bench/timing.h"

#define MIB ((size_t)1 << 20)
#define CLASS_SA 3
#define HEADER 56
#define ROOM (IBRMPP_MAD_SIZE - HEADER)
#define ROUNDS 201
#define BIG_ROUNDS 9

struct job {
	uint8_t *message;
	uint8_t (*segments)[IBRMPP_MAD_SIZE];
	size_t length;
	uint32_t count;
	struct ibrmpp_endpoint *endpoint;
};

typedef void step_fn(const struct job *job);

static size_t offset_of(uint32_t index)
{
	return HEADER + (size_t)index * ROOM;
}

/* The plain loops copy only the data, and in a size that the compiler knows. */
static void copy_out(const struct job *job)
{
	const uint32_t last = job->count - 1;

	for (uint32_t i = 0; i < last; i++)
		memcpy(job->segments[i] + HEADER, job->message + offset_of(i), ROOM);
	memcpy(job->segments[last] + HEADER, job->message + offset_of(last),
	       job->length - offset_of(last));
}

static void segment(const struct job *job)
{
	for (uint32_t i = 0; i < job->count; i++)
		ibrmpp_segment(job->segments[i], job->message, job->length, i + 1);
}

/* Into new memory, as the receiver has to. */
static void copy_in(const struct job *job)
{
	uint8_t *message = g_malloc(job->length);
	const uint32_t last = job->count - 1;

	for (uint32_t i = 0; i < last; i++)
		memcpy(message + offset_of(i), job->segments[i] + HEADER, ROOM);
	memcpy(message + offset_of(last), job->segments[last] + HEADER,
	       job->length - offset_of(last));
	g_free(message);
}

static struct ibrmpp_event receive(const struct job *job)
{
	const struct ibrmpp_address peer = { .qpn = 1, .lid = 1 };
	struct ibrmpp_packet ack;
	struct ibrmpp_event event;

	for (uint32_t i = 0; i < job->count; i++) {
		ibrmpp_feed(job->endpoint, &peer, job->segments[i], IBRMPP_MAD_SIZE, 0);
		/* A sender waits for the ACK at the end of each window. */
		while ((i % 64 == 0 || i == job->count - 1) &&
		       ibrmpp_take_packet(job->endpoint, &ack, 0))
			;
	}
	if (!ibrmpp_take_event(job->endpoint, &event) || event.length != job->length)
		g_error("the message did not arrive");
	ibrmpp_expire(job->endpoint, ibrmpp_deadline(job->endpoint));
	return event;
}

static void reassemble(const struct job *job)
{
	free(receive(job).message);
}

static double nanoseconds(step_fn *step, const struct job *job)
{
	const double start = tg_bench_now();

	step(job);
	return tg_bench_now() - start;
}

/* The two take turns, so that whatever else the machine does falls on both. */
static void compare(const char *name, step_fn *ours, step_fn *plain, const struct job *job)
{
	const size_t rounds = job->length > 4 * MIB ? BIG_ROUNDS : ROUNDS;
	double times[2][ROUNDS], our_time, plain_time;

	for (size_t i = 0; i < rounds; i++) {
		times[0][i] = nanoseconds(ours, job);
		times[1][i] = nanoseconds(plain, job);
	}
	our_time = tg_bench_median(times[0], rounds) / job->count;
	plain_time = tg_bench_median(times[1], rounds) / job->count;
	printf("| %s | %zu MiB | %.1f | %.1f | %.2f |\n", name, job->length / MIB, our_time,
	       plain_time, our_time / plain_time);
}

static void measure(size_t length)
{
	struct job job = { .message = g_malloc(length), .length = length };
	struct ibrmpp_event event;

	for (size_t i = 0; i < length; i++)
		job.message[i] = i * 7 % 251;
	job.message[1] = CLASS_SA;
	job.count = ibrmpp_segment_count(job.message, length);
	job.segments = g_malloc_n(job.count, IBRMPP_MAD_SIZE);
	if (ibrmpp_endpoint_new(&job.endpoint))
		g_error("no endpoint");

	compare("segmenting", segment, copy_out, &job);
	event = receive(&job);
	if (memcmp((uint8_t *)event.message + HEADER, job.message + HEADER, length - HEADER) != 0)
		g_error("the message changed");
	free(event.message);
	compare("reassembling", reassemble, copy_in, &job);

	ibrmpp_endpoint_free(job.endpoint);
	g_free(job.segments);
	g_free(job.message);
}

int main(void)
{
	puts("| step | message | ns a segment | memcpy loop | ratio |\n| --- | --- | --- | --- | --- |");
	for (size_t length = MIB; length <= 64 * MIB; length *= 4)
		measure(length);
	return 0;
}
