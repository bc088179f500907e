dist_man_MANS += man/trapguard-options.5
dist_man_MANS += man/trapguard.8
dist_man_MANS += man/trapguard-plugin.7
dist_man_MANS += man/ibsim-rmpp.1
