ibsimlayerdir = $(pkglibdir)
ibsimlayer_LTLIBRARIES = rmpp/ibsim/libibsim-rmpp.la
rmpp_ibsim_libibsim_rmpp_la_SOURCES = \
	rmpp/ibsim/agents.c rmpp/ibsim/agents.h \
	rmpp/ibsim/attach.c \
	rmpp/ibsim/datagram.h \
	rmpp/ibsim/faults.c rmpp/ibsim/faults.h \
	rmpp/ibsim/inbox.c rmpp/ibsim/inbox.h \
	rmpp/ibsim/pkeys.c rmpp/ibsim/pkeys.h \
	rmpp/ibsim/clock.h \
	rmpp/ibsim/pump.c rmpp/ibsim/pump.h \
	rmpp/ibsim/responses.c rmpp/ibsim/responses.h \
	rmpp/ibsim/settings.c rmpp/ibsim/settings.h \
	rmpp/ibsim/traffic.c rmpp/ibsim/traffic.h \
	rmpp/ibsim/umad.c \
	rmpp/ibsim/unserved.c rmpp/ibsim/unserved.h \
	rmpp/ibsim/wire.c rmpp/ibsim/wire.h
rmpp_ibsim_libibsim_rmpp_la_CPPFLAGS = $(AM_CPPFLAGS) $(UMAD_CFLAGS)
rmpp_ibsim_libibsim_rmpp_la_LIBADD = rmpp/libcore.la $(UMAD_LIBS) -ldl
# The core stays hidden, or it would take the place of a program's own libibrmpp.
rmpp_ibsim_libibsim_rmpp_la_LDFLAGS = -module -avoid-version \
	-export-symbols-regex '^(umad_.*|connect)$$'

if WITH_STRICT
ibsimlayer_PROGRAMS = rmpp/ibsim/ibsim-strict
rmpp_ibsim_ibsim_strict_SOURCES = \
	rmpp/ibsim/strict/agent.c rmpp/ibsim/strict/agent.h \
	rmpp/ibsim/strict/child.c rmpp/ibsim/strict/child.h \
	rmpp/ibsim/strict/clients.c rmpp/ibsim/strict/clients.h \
	rmpp/ibsim/strict/commands.c rmpp/ibsim/strict/commands.h \
	rmpp/ibsim/strict/console.c rmpp/ibsim/strict/console.h \
	rmpp/ibsim/strict/delays.c rmpp/ibsim/strict/delays.h \
	rmpp/ibsim/strict/dump.c rmpp/ibsim/strict/dump.h \
	rmpp/ibsim/strict/ibsim.c rmpp/ibsim/strict/ibsim.h \
	rmpp/ibsim/strict/links.c rmpp/ibsim/strict/links.h \
	rmpp/ibsim/strict/main.c \
	rmpp/ibsim/strict/mkey.c rmpp/ibsim/strict/mkey.h \
	rmpp/ibsim/strict/model.c rmpp/ibsim/strict/model.h \
	rmpp/ibsim/strict/portinfo.c rmpp/ibsim/strict/portinfo.h \
	rmpp/ibsim/strict/power.c rmpp/ibsim/strict/power.h \
	rmpp/ibsim/strict/protocol.c rmpp/ibsim/strict/protocol.h \
	rmpp/ibsim/strict/questions.c rmpp/ibsim/strict/questions.h \
	rmpp/ibsim/strict/relay.c rmpp/ibsim/strict/relay.h \
	rmpp/ibsim/strict/traps.c rmpp/ibsim/strict/traps.h
rmpp_ibsim_ibsim_strict_CPPFLAGS = $(AM_CPPFLAGS) $(UMAD_CFLAGS) $(MAD_CFLAGS)
rmpp_ibsim_ibsim_strict_LDADD = $(MAD_LIBS) $(GLIB_LIBS)
endif

bin_SCRIPTS = rmpp/ibsim/ibsim-rmpp
rmpp/ibsim/ibsim-rmpp: rmpp/ibsim/ibsim-rmpp.sh Makefile
	$(AM_V_GEN)$(MKDIR_P) rmpp/ibsim && \
	relative=$$(realpath -ms --relative-to='$(bindir)' '$(pkglibdir)') && \
	$(SED) -e 's|[@]libdir@|$(libdir)|g' -e 's|[@]pkglibdir@|$(pkglibdir)|g' \
		-e "s|[@]bin_to_pkglib@|$$relative|g" -e 's|[@]VERSION@|$(VERSION)|g' \
		$(srcdir)/rmpp/ibsim/ibsim-rmpp.sh >$@.new && chmod +x $@.new && mv $@.new $@

EXTRA_DIST += rmpp/ibsim/ibsim-rmpp.sh
CLEANFILES += rmpp/ibsim/ibsim-rmpp

# The layer is preloaded by name; nothing links to it.
.PHONY: install-ibsim-layer uninstall-ibsim-layer
install-data-hook: install-ibsim-layer
install-ibsim-layer:
	rm -f '$(DESTDIR)$(ibsimlayerdir)/libibsim-rmpp.la'

uninstall-local: uninstall-ibsim-layer
uninstall-ibsim-layer:
	rm -f '$(DESTDIR)$(ibsimlayerdir)/libibsim-rmpp.so'
