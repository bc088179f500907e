# Copied into the build tree, where the uninstalled command looks for it.
pkglibexec_SCRIPTS = demo/trapguard-demo
demo/trapguard-demo: demo/trapguard-demo.sh
	$(AM_V_GEN)$(MKDIR_P) demo && $(INSTALL_SCRIPT) $(srcdir)/demo/trapguard-demo.sh $@

EXTRA_DIST += demo/trapguard-demo.sh
CLEANFILES += demo/trapguard-demo
