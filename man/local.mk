if WITH_PLUGIN
dist_man_MANS += man/trapguard-options.5
dist_man_MANS += man/trapguard.8
dist_man_MANS += man/trapguard-plugin.7
endif

if WITH_UMAD
dist_man_MANS += man/ibrmpp-umad.3 man/ibsim-rmpp.1
endif

# Each function's name leads to the library's one page.
dist_man_MANS += man/ibrmpp.3
ibrmpp_aliases = \
	man/ibrmpp_cancel.3 man/ibrmpp_deadline.3 man/ibrmpp_endpoint_free.3 \
	man/ibrmpp_endpoint_new.3 man/ibrmpp_expire.3 man/ibrmpp_feed.3 man/ibrmpp_get_limit.3 \
	man/ibrmpp_header_size.3 man/ibrmpp_is_active.3 man/ibrmpp_segment.3 \
	man/ibrmpp_segment_count.3 man/ibrmpp_send.3 man/ibrmpp_set_limit.3 \
	man/ibrmpp_status_text.3 man/ibrmpp_take_event.3 man/ibrmpp_take_packet.3
nodist_man_MANS = $(ibrmpp_aliases)
CLEANFILES += $(ibrmpp_aliases)
$(ibrmpp_aliases):
	$(AM_V_at)$(MKDIR_P) man && echo '.so man3/ibrmpp.3' >$@

ibrmpp_umad_aliases = \
	man/ibrmpp_umad_attach.3 man/ibrmpp_umad_capture.3 man/ibrmpp_umad_capture_error.3 \
	man/ibrmpp_umad_close.3 man/ibrmpp_umad_endpoint.3 man/ibrmpp_umad_fd.3 \
	man/ibrmpp_umad_feed.3 man/ibrmpp_umad_flush.3 man/ibrmpp_umad_make_address.3 \
	man/ibrmpp_umad_now.3 man/ibrmpp_umad_open.3 man/ibrmpp_umad_read_address.3 \
	man/ibrmpp_umad_sa_address.3 man/ibrmpp_umad_send.3 man/ibrmpp_umad_take_event.3 \
	man/ibrmpp_umad_transmit_error.3 man/ibrmpp_umad_wait.3
if WITH_UMAD
nodist_man_MANS += $(ibrmpp_umad_aliases)
endif
CLEANFILES += $(ibrmpp_umad_aliases)
$(ibrmpp_umad_aliases):
	$(AM_V_at)$(MKDIR_P) man && echo '.so man3/ibrmpp-umad.3' >$@
