# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# For `promtool test rules`.
rule_files: [trapguard.rules.yml]
evaluation_interval: 1m
tests:
  - name: a port gets worse
    interval: 1m
    input_series:
      - series: 'trapguard_sm_master{sm="0xa"}'
        values: 1x10
      - series: 'trapguard_port_info{sm="0xa", guid="0x1", port="2", name="leaf", peer_name="host"}'
        values: 1x10
      - series: 'trapguard_port_muted{sm="0xa", guid="0x1", port="2"}'
        values: 0x10
      - series: 'trapguard_port_chronic{sm="0xa", guid="0x1", port="2"}'
        values: 0 1x9
      - series: 'trapguard_port_state{sm="0xa", guid="0x1", port="2", state="active"}'
        values: 1 1 stale
      - series: 'trapguard_port_state{sm="0xa", guid="0x1", port="2", state="noisy"}'
        values: _ _ 1 1 1 stale
      - series: 'trapguard_port_state{sm="0xa", guid="0x1", port="2", state="held"}'
        values: _x5 1 stale
      - series: 'trapguard_port_state{sm="0xa", guid="0x1", port="2", state="disabled"}'
        values: _x6 1 1
    alert_rule_test:
      - {eval_time: 0m, alertname: TrapguardPortChronic}
      - eval_time: 1m
        alertname: TrapguardPortChronic
        exp_alerts:
          - exp_labels: {sm: "0xa", guid: "0x1", port: 2, name: leaf, peer_name: host, severity: warning}
            exp_annotations:
              summary: "leaf port 2 keeps trickling traps"
              action: trapguard explain 0x1/2
      - {eval_time: 2m, alertname: TrapguardPortChronic}
      - {eval_time: 3m, alertname: TrapguardPortNoisy}
      - eval_time: 4m
        alertname: TrapguardPortNoisy
        exp_alerts:
          - exp_labels: {sm: "0xa", guid: "0x1", port: 2, name: leaf, peer_name: host, severity: warning}
            exp_annotations:
              summary: "leaf port 2 is noisy"
              action: trapguard explain 0x1/2
      - {eval_time: 4m, alertname: TrapguardPortHeld}
      - eval_time: 5m
        alertname: TrapguardPortHeld
        exp_alerts:
          - exp_labels: {sm: "0xa", guid: "0x1", port: 2, name: leaf, peer_name: host, severity: critical}
            exp_annotations:
              summary: "leaf port 2 babbles, and a guard keeps it on"
              action: trapguard explain 0x1/2
      - {eval_time: 5m, alertname: TrapguardLinkDisabled}
      - eval_time: 6m
        alertname: TrapguardLinkDisabled
        exp_alerts:
          - exp_labels: {sm: "0xa", guid: "0x1", port: 2, name: leaf, peer_name: host, severity: critical}
            exp_annotations:
              summary: "The link at leaf port 2 is disabled"
              action: trapguard explain 0x1/2

  - name: neither a muted port nor a standby alerts
    interval: 1m
    input_series:
      - series: 'trapguard_sm_master{sm="0xa"}'
        values: 1 0 1
      - series: 'trapguard_port_info{sm="0xa", guid="0x1", port="2", name="leaf", peer_name="host"}'
        values: 1x10
      - series: 'trapguard_port_muted{sm="0xa", guid="0x1", port="2"}'
        values: 1 0 0
      - series: 'trapguard_port_state{sm="0xa", guid="0x1", port="2", state="disabled"}'
        values: 1x10
    alert_rule_test:
      - {eval_time: 0m, alertname: TrapguardLinkDisabled}
      - {eval_time: 1m, alertname: TrapguardLinkDisabled}
      - eval_time: 2m
        alertname: TrapguardLinkDisabled
        exp_alerts:
          - exp_labels: {sm: "0xa", guid: "0x1", port: 2, name: leaf, peer_name: host, severity: critical}
            exp_annotations:
              summary: "The link at leaf port 2 is disabled"
              action: trapguard explain 0x1/2

  - name: a cable alerts once, though both its ends have a row
    interval: 1m
    input_series:
      - {series: 'trapguard_sm_master{sm="0xa"}', values: 1x2}
      - {series: 'trapguard_port_info{sm="0xa", guid="0x1", port="2", name="leaf"}', values: 1x2}
      - {series: 'trapguard_port_info{sm="0xa", guid="0x3", port="4", name="spine"}', values: 1x2}
      - {series: 'trapguard_port_muted{sm="0xa", guid="0x1", port="2"}', values: 0x2}
      - {series: 'trapguard_port_muted{sm="0xa", guid="0x3", port="4"}', values: 0x2}
      - {series: 'trapguard_port_second_end{sm="0xa", guid="0x1", port="2"}', values: 0x2}
      - {series: 'trapguard_port_second_end{sm="0xa", guid="0x3", port="4"}', values: 1x2}
      - {series: 'trapguard_port_state{sm="0xa", guid="0x1", port="2", state="disabled"}', values: 1x2}
      - {series: 'trapguard_port_state{sm="0xa", guid="0x3", port="4", state="disabled"}', values: 1x2}
    alert_rule_test:
      - eval_time: 1m
        alertname: TrapguardLinkDisabled
        exp_alerts:
          - exp_labels: {sm: "0xa", guid: "0x1", port: 2, name: leaf, severity: critical}
            exp_annotations:
              summary: "The link at leaf port 2 is disabled"
              action: trapguard explain 0x1/2

  - name: the cap on series hides no bad port
    interval: 1m
    input_series:
      - series: 'trapguard_sm_master{sm="0xa"}'
        values: 1x10
      - series: 'trapguard_ports{sm="0xa", state="quiet"}'
        values: 9x10
      - series: 'trapguard_ports{sm="0xa", state="noisy"}'
        values: 1x3 3x6
      - series: 'trapguard_port_state{sm="0xa", guid="0x1", port="2", state="noisy"}'
        values: 1x6 stale
    alert_rule_test:
      - {eval_time: 3m, alertname: TrapguardBadPortsOmitted}
      - eval_time: 6m
        alertname: TrapguardBadPortsOmitted
        exp_alerts:
          - exp_labels: {sm: "0xa", severity: critical}
            exp_annotations:
              summary: "3 ports are noisy or worse, more than metrics_ports lets through"
              action: trapguard ports
      - eval_time: 9m
        alertname: TrapguardBadPortsOmitted
        exp_alerts:
          - exp_labels: {sm: "0xa", severity: critical}
            exp_annotations:
              summary: "3 ports are noisy or worse, more than metrics_ports lets through"
              action: trapguard ports

  - name: the plugin's own health
    interval: 1m
    input_series:
      - series: 'trapguard_subscribers_silent{sm="0xa"}'
        values: 0 2x20
      - series: 'trapguard_output_failing{sm="0xa", output="journal"}'
        values: 1x20
      - series: 'trapguard_warning{sm="0xa", name="state_file"}'
        values: 1x20
      - series: 'trapguard_warning{sm="0xa", name="another"}'
        values: 0 1x20
      - series: 'trapguard_output_failing{sm="0xa", output="syslog"}'
        values: 0x20
      - series: 'trapguard_update_interval_seconds{sm="0xa"}'
        values: 15x20
      - series: 'trapguard_last_update_timestamp_seconds{sm="0xa"}'
        values: 0+60x5 300x15
    alert_rule_test:
      - {eval_time: 10m, alertname: TrapguardSubscriberSilent}
      - eval_time: 11m
        alertname: TrapguardSubscriberSilent
        exp_alerts:
          - exp_labels: {sm: "0xa", severity: warning}
            exp_annotations:
              summary: "Subscribers that do not answer Reports: 2"
              action: trapguard subscribers
      - {eval_time: 4m, alertname: TrapguardOutputFailing}
      - eval_time: 5m
        alertname: TrapguardOutputFailing
        exp_alerts:
          - exp_labels: {sm: "0xa", output: journal, severity: warning}
            exp_annotations:
              summary: "trapguard cannot write its journal"
              action: trapguard events
      - {eval_time: 1m, alertname: TrapguardWarning}
      - eval_time: 2m
        alertname: TrapguardWarning
        exp_alerts:
          - exp_labels: {sm: "0xa", name: another, severity: warning}
            exp_annotations:
              summary: "trapguard warns of another"
              action: trapguard doctor
      - {eval_time: 7m, alertname: TrapguardMetricsStale}
      - eval_time: 8m
        alertname: TrapguardMetricsStale
        exp_alerts:
          - exp_labels: {sm: "0xa", severity: critical}
            exp_annotations:
              summary: "OpenSM has stopped, or trapguard cannot write its metrics"
              action: trapguard status

  - name: a cable flaps, and then its switch is suspect
    interval: 1m
    input_series:
      - series: 'trapguard_sm_master{sm="0xa"}'
        values: 1x10
      - series: 'trapguard_suspect_switches{sm="0xa"}'
        values: 0 0 1
      - series: 'trapguard_port_info{sm="0xa", guid="0x1", port="2", name="leaf", peer_name="host"}'
        values: 1x10
      - series: 'trapguard_port_muted{sm="0xa", guid="0x1", port="2"}'
        values: 0 0 1
      - series: 'trapguard_port_state{sm="0xa", guid="0x1", port="2", state="quiet"}'
        values: 1x10
      - series: 'trapguard_port_cause{sm="0xa", guid="0x1", port="2", cause="flapping"}'
        values: 0 1 1
    alert_rule_test:
      - {eval_time: 0m, alertname: TrapguardCableFailing}
      - eval_time: 1m
        alertname: TrapguardCableFailing
        exp_alerts:
          - exp_labels: {sm: "0xa", guid: "0x1", port: 2, name: leaf, cause: flapping, severity: warning}
            exp_annotations:
              summary: "The cable at leaf port 2: flapping"
              action: trapguard explain 0x1/2
      - {eval_time: 1m, alertname: TrapguardSwitchSuspect}
      - {eval_time: 2m, alertname: TrapguardCableFailing}
      - eval_time: 2m
        alertname: TrapguardSwitchSuspect
        exp_alerts:
          - exp_labels: {sm: "0xa", severity: critical}
            exp_annotations:
              summary: "Switches most of whose cables went bad together: 1"
              action: trapguard status

  - name: a switch that is gone is one alert, and not one for each of its cables
    interval: 1m
    input_series:
      - series: 'trapguard_sm_master{sm="0xa"}'
        values: 1x10
      - series: 'trapguard_switches_gone{sm="0xa"}'
        values: 0 1 0
      - series: 'trapguard_port_info{sm="0xa", guid="0x1", port="2", name="leaf", peer_name="host"}'
        values: 1x10
      - series: 'trapguard_port_muted{sm="0xa", guid="0x1", port="2"}'
        values: 0x10
      - series: 'trapguard_port_state{sm="0xa", guid="0x1", port="2", state="quiet"}'
        values: 1x10
      - series: 'trapguard_port_cause{sm="0xa", guid="0x1", port="2", cause="down"}'
        values: 0 1 1
      - series: 'trapguard_port_outage{sm="0xa", guid="0x1", port="2", outage="switch"}'
        values: _ 1 stale
    alert_rule_test:
      - {eval_time: 0m, alertname: TrapguardSwitchGone}
      - {eval_time: 1m, alertname: TrapguardCableFailing}
      - eval_time: 1m
        alertname: TrapguardSwitchGone
        exp_alerts:
          - exp_labels: {sm: "0xa", severity: critical}
            exp_annotations:
              summary: "Switches that are gone: 1"
              action: trapguard status
      - {eval_time: 2m, alertname: TrapguardSwitchGone}
      - eval_time: 2m
        alertname: TrapguardCableFailing
        exp_alerts:
          - exp_labels: {sm: "0xa", guid: "0x1", port: 2, name: leaf, cause: down, severity: warning}
            exp_annotations:
              summary: "The cable at leaf port 2: down"
              action: trapguard explain 0x1/2
