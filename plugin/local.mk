lib_LTLIBRARIES += plugin/libtrapguard.la
plugin_libtrapguard_la_SOURCES = \
	plugin/act/reports.c plugin/act/reports.h \
	plugin/act/smps.c plugin/act/smps.h \
	plugin/act/sweeps.c plugin/act/sweeps.h \
	plugin/core.c plugin/core.h \
	plugin/log.c plugin/log.h \
	plugin/osm/directory.c plugin/osm/directory.h \
	plugin/osm/groups.c plugin/osm/groups.h \
	plugin/osm/handler.h \
	plugin/osm/layout.c plugin/osm/layout.h \
	plugin/osm/managers.c plugin/osm/managers.h \
	plugin/osm/osm.h \
	plugin/osm/picture.c plugin/osm/picture.h \
	plugin/osm/repress.c plugin/osm/repress.h \
	plugin/osm/shortcut.c plugin/osm/shortcut.h \
	plugin/osm/subnet.c plugin/osm/subnet.h \
	plugin/osm/subscriptions.c plugin/osm/subscriptions.h \
	plugin/osm/switch-info.c plugin/osm/switch-info.h \
	plugin/osm/tables.c plugin/osm/tables.h \
	plugin/osm/vendor.c plugin/osm/vendor.h \
	plugin/osm/wire.c plugin/osm/wire.h \
	plugin/plugin.c \
	plugin/sense/audits.c plugin/sense/audits.h \
	plugin/sense/discovery.c plugin/sense/discovery.h \
	plugin/sense/inbox.c plugin/sense/inbox.h \
	plugin/sense/link-traps.c plugin/sense/link-traps.h \
	plugin/sense/perfmgr.c plugin/sense/perfmgr.h \
	plugin/sense/protect.c plugin/sense/protect.h \
	plugin/sense/readings.c plugin/sense/readings.h \
	plugin/sense/traps.c plugin/sense/traps.h \
	plugin/serve/backend.c plugin/serve/backend.h \
	plugin/serve/copies.c plugin/serve/copies.h \
	plugin/serve/inband.c plugin/serve/inband.h \
	plugin/serve/orders.c plugin/serve/orders.h \
	plugin/serve/ports.c plugin/serve/ports.h \
	plugin/serve/umad.c plugin/serve/umad.h \
	plugin/steer/directed.c plugin/steer/directed.h \
	plugin/steer/engines.c plugin/steer/engines.h \
	plugin/steer/model.c plugin/steer/model.h \
	plugin/steer/multicast.c plugin/steer/multicast.h \
	plugin/steer/reroute.c plugin/steer/reroute.h \
	plugin/steer/router.c plugin/steer/router.h \
	plugin/steer/routing.c plugin/steer/routing.h \
	plugin/steer/unicast.c plugin/steer/unicast.h \
	plugin/worker.c plugin/worker.h
plugin_libtrapguard_la_CPPFLAGS = $(AM_CPPFLAGS) $(OPENSM_CFLAGS) $(UMAD_CFLAGS)
plugin_libtrapguard_la_LIBADD = service/libservice.la service/libshared.la \
	history/libhistory.la $(RECORD_LIBS) $(UMAD_LIBS)
# now: an OpenSM that lacks a function refuses the plugin, and does not crash on the first trap.
# nodelete: neither we nor GLib can be unloaded safely.
plugin_libtrapguard_la_LDFLAGS = -module -avoid-version -export-symbols-regex '^osm_event_plugin$$' \
	-Wl,-z,now -Wl,-z,nodelete

# OpenSM opens the .so by name; nothing links to it.
install-exec-hook:
	rm -f '$(DESTDIR)$(libdir)/libtrapguard.la'

uninstall-hook:
	rm -f '$(DESTDIR)$(libdir)/libtrapguard.so'
