# Against other people's readings of RMPP: Wireshark's in `make check`, Linux's in `make interop`.
TESTS += tests/interop/test_tshark.py
EXTRA_DIST += tests/interop/test_tshark.py tests/interop/init.sh tests/interop/run.sh

check_PROGRAMS += tests/interop/capture-transfer
tests_interop_capture_transfer_SOURCES = tests/interop/capture-transfer.c
tests_interop_capture_transfer_CPPFLAGS = $(AM_CPPFLAGS) $(UMAD_CFLAGS)
tests_interop_capture_transfer_LDADD = rmpp/umad/libtransport.la rmpp/libcore.la

check_PROGRAMS += tests/interop/exchange
tests_interop_exchange_SOURCES = tests/interop/exchange.c tests/interop/rig.c tests/interop/rig.h
tests_interop_exchange_CPPFLAGS = $(AM_CPPFLAGS) $(UMAD_CFLAGS)
tests_interop_exchange_LDADD = rmpp/umad/libtransport.la rmpp/libcore.la

.PHONY: interop clean-interop
interop: tests/interop/exchange$(EXEEXT)
	$(srcdir)/tests/interop/run.sh tests/interop/exchange$(EXEEXT) tests/interop/guest \
		$(debian_packages)

mostlyclean-local: clean-interop
clean-interop:
	rm -rf tests/interop/guest
