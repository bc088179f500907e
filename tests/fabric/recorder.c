// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * A second event plugin for the tests: it writes what OpenSM tells it to recorder.log. A test that
 * locks that file keeps it inside report() at the next trap.
 */
#include <opensm/osm_config.h>

#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>

#include <opensm/osm_opensm.h>
#include <opensm/osm_version.h>

static void *recorder_create(osm_opensm_t *osm)
{
	const char *options = osm->subn.opt.event_plugin_options;
	FILE *file = fopen("recorder.log", "we");

	if (!file)
		return NULL;
	setlinebuf(file);
	fprintf(file, "options %s\n", options ? options : "");
	return file;
}

static void recorder_delete(void *file)
{
	fputs("deleted\n", file);
	fclose(file);
}

static void wait_while_locked(FILE *file)
{
	if (flock(fileno(file), LOCK_SH | LOCK_NB)) {
		fputs("blocked\n", file);
		flock(fileno(file), LOCK_SH);
		fputs("unblocked\n", file);
	}
	flock(fileno(file), LOCK_UN);
}

static void record_trap(FILE *file, const ib_mad_notice_attr_t *notice)
{
	fprintf(file, "trap %u lid %u port %u issuer %#" PRIx64 "\n",
		cl_ntoh16(notice->g_or_v.generic.trap_num),
		cl_ntoh16(notice->data_details.ntc_129_131.lid),
		notice->data_details.ntc_129_131.port_num,
		cl_ntoh64(notice->issuer_gid.unicast.interface_id));
	wait_while_locked(file);
}

static void recorder_report(void *file, osm_epi_event_id_t id, void *data)
{
	if (id == OSM_EVENT_ID_TRAP)
		record_trap(file, data);
	else if (id == OSM_EVENT_ID_SUBNET_UP)
		fputs("subnet up\n", file);
}

osm_event_plugin_t osm_event_plugin = {
	.osm_version = OSM_VERSION,
	.create = recorder_create,
	.delete = recorder_delete,
	.report = recorder_report,
};
