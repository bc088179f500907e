lib_LTLIBRARIES += plugin/libtrapguard.la
plugin_libtrapguard_la_SOURCES = \
	plugin/hooks/binding.c \
	plugin/hooks/binding.h \
	plugin/hooks/engines.c \
	plugin/hooks/hooks.h \
	plugin/hooks/perfmgr.c \
	plugin/hooks/port.c \
	plugin/hooks/port-info.c \
	plugin/hooks/traps.c \
	plugin/inband.c plugin/inband.h \
	plugin/ops.c \
	plugin/osm/groups.c \
	plugin/osm/handler.h \
	plugin/osm/layout.c \
	plugin/osm/osm.h \
	plugin/osm/repress.c plugin/osm/repress.h \
	plugin/osm/subnet.c plugin/osm/subnet.h \
	plugin/osm/subscriptions.c plugin/osm/subscriptions.h \
	plugin/osm/tables.c plugin/osm/tables.h \
	plugin/osm/topology.c plugin/osm/topology.h \
	plugin/osm/vendor.c plugin/osm/vendor.h \
	plugin/plugin.c \
	plugin/reports.c plugin/reports.h \
	plugin/state.h \
	plugin/status.c \
	plugin/vendor-class.c \
	plugin/vendor-class.h \
	plugin/umad.c plugin/umad.h
plugin_libtrapguard_la_CPPFLAGS = $(AM_CPPFLAGS) $(OPENSM_CFLAGS) $(UMAD_CFLAGS)
plugin_libtrapguard_la_LIBADD = $(CORE_LIBS) $(UMAD_LIBS)
# now: an OpenSM that lacks a function refuses the plugin, and does not crash on the first trap.
# nodelete: neither we nor GLib can be unloaded safely.
plugin_libtrapguard_la_LDFLAGS = -module -avoid-version -export-symbols-regex '^osm_event_plugin$$' \
	-Wl,-z,now -Wl,-z,nodelete

# OpenSM opens the .so by name; nothing links to it.
install-exec-hook:
	rm -f '$(DESTDIR)$(libdir)/libtrapguard.la'

uninstall-hook:
	rm -f '$(DESTDIR)$(libdir)/libtrapguard.so'
