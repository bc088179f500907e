dist_man_MANS += man/trapguard-options.5
