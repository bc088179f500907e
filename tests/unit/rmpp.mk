# Apart from local.mk, since these run with --disable-plugin too.
RMPP_TEST_LIBS = rmpp/libcore.la $(GLIB_LIBS)
RMPP_TEST_PEER = tests/unit/rmpp-peer.c tests/unit/rmpp-peer.h tests/unit/rmpp-wire.h

check_PROGRAMS += tests/unit/test-rmpp-segmenter
TESTS += tests/unit/test-rmpp-segmenter
tests_unit_test_rmpp_segmenter_LDADD = $(RMPP_TEST_LIBS)

check_PROGRAMS += tests/unit/test-rmpp-channel
TESTS += tests/unit/test-rmpp-channel
tests_unit_test_rmpp_channel_LDADD = $(RMPP_TEST_LIBS)

check_PROGRAMS += tests/unit/test-rmpp-receiver
TESTS += tests/unit/test-rmpp-receiver
tests_unit_test_rmpp_receiver_SOURCES = tests/unit/test-rmpp-receiver.c $(RMPP_TEST_PEER)
tests_unit_test_rmpp_receiver_LDADD = $(RMPP_TEST_LIBS)

check_PROGRAMS += tests/unit/test-rmpp-sender
TESTS += tests/unit/test-rmpp-sender
tests_unit_test_rmpp_sender_SOURCES = tests/unit/test-rmpp-sender.c $(RMPP_TEST_PEER)
tests_unit_test_rmpp_sender_LDADD = $(RMPP_TEST_LIBS)

check_PROGRAMS += tests/unit/test-rmpp-requests
TESTS += tests/unit/test-rmpp-requests
tests_unit_test_rmpp_requests_SOURCES = tests/unit/test-rmpp-requests.c $(RMPP_TEST_PEER)
tests_unit_test_rmpp_requests_LDADD = $(RMPP_TEST_LIBS)

check_PROGRAMS += tests/unit/test-rmpp-limits
TESTS += tests/unit/test-rmpp-limits
tests_unit_test_rmpp_limits_SOURCES = tests/unit/test-rmpp-limits.c tests/unit/heap.h $(RMPP_TEST_PEER)
tests_unit_test_rmpp_limits_LDADD = $(RMPP_TEST_LIBS)
