lib_LTLIBRARIES += plugin/libtrapguard.la
plugin_libtrapguard_la_SOURCES = \
	plugin/clock.h \
	plugin/disable.c plugin/disable.h \
	plugin/engines.c plugin/engines.h \
	plugin/events.c plugin/events.h \
	plugin/graph.c plugin/graph.h \
	plugin/guard.c plugin/guard.h \
	plugin/hook.c plugin/hook.h \
	plugin/inband.c plugin/inband.h \
	plugin/layout.c plugin/layout.h \
	plugin/link.c plugin/link.h \
	plugin/marks.c plugin/marks.h \
	plugin/orders.c plugin/orders.h \
	plugin/osm.h \
	plugin/outages.c plugin/outages.h \
	plugin/plugin.c plugin/plugin.h \
	plugin/release.c plugin/release.h \
	plugin/reports.c plugin/reports.h \
	plugin/routing.c plugin/routing.h \
	plugin/shortcut.c plugin/shortcut.h \
	plugin/subnet.c plugin/subnet.h \
	plugin/subscriptions.c plugin/subscriptions.h \
	plugin/view-ports.c \
	plugin/view-status.c \
	plugin/view.h \
	plugin/worker.c plugin/worker.h
plugin_libtrapguard_la_CPPFLAGS = $(AM_CPPFLAGS) $(OPENSM_CFLAGS) $(UMAD_CFLAGS)
plugin_libtrapguard_la_LIBADD = service/libservice.la config/libconfig.la trap/libtrap.la $(GLIB_LIBS)
plugin_libtrapguard_la_LIBADD += inband/libinband.la rmpp/libcore.la $(UMAD_LIBS)
# now: an OpenSM that lacks a function refuses the plugin, and does not crash on the first trap.
# nodelete: neither we nor GLib can be unloaded safely.
plugin_libtrapguard_la_LDFLAGS = -module -avoid-version -export-symbols-regex '^osm_event_plugin$$' \
	-Wl,-z,now -Wl,-z,nodelete

# OpenSM opens the .so by name; nothing links to it.
install-exec-hook:
	rm -f '$(DESTDIR)$(libdir)/libtrapguard.la'

uninstall-hook:
	rm -f '$(DESTDIR)$(libdir)/libtrapguard.so'
EXTRA_DIST += docs/architecture.md
