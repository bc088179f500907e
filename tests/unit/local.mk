TRAP_TEST_LIBS = trap/libtrap.la $(GLIB_LIBS)
