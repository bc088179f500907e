# SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
# Prometheus alerts for trapguard.metrics_file. Name this file under rule_files in prometheus.yml.
groups:
  - name: trapguard
    rules:
      # The ports of the master that nobody has muted, with their names, one for each cable.
      - record: port:trapguard_port_info:watched
        expr: |
          trapguard_port_info
            and ignoring (name, peer_guid, peer_port, peer_name) trapguard_port_muted == 0
            and on (instance, sm) trapguard_sm_master == 1
            unless on (instance, sm, guid, port) trapguard_port_second_end == 1

      - alert: TrapguardLinkDisabled
        expr: |
          port:trapguard_port_info:watched
            and on (instance, sm, guid, port) trapguard_port_state{state="disabled"}
        labels:
          severity: critical
        annotations:
          summary: "The link at {{ $labels.name }} port {{ $labels.port }} is disabled"
          action: "trapguard explain {{ $labels.guid }}/{{ $labels.port }}"

      - alert: TrapguardPortHeld
        expr: |
          port:trapguard_port_info:watched
            and on (instance, sm, guid, port) trapguard_port_state{state="held"}
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.name }} port {{ $labels.port }} babbles, and a guard keeps it on"
          action: "trapguard explain {{ $labels.guid }}/{{ $labels.port }}"

      - alert: TrapguardPortNoisy
        expr: |
          port:trapguard_port_info:watched
            and on (instance, sm, guid, port) trapguard_port_state{state="noisy"}
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.name }} port {{ $labels.port }} is noisy"
          action: "trapguard explain {{ $labels.guid }}/{{ $labels.port }}"

      - alert: TrapguardPortChronic
        expr: |
          port:trapguard_port_info:watched
            and on (instance, sm, guid, port) trapguard_port_chronic == 1
            and on (instance, sm, guid, port) trapguard_port_state{state=~"quiet|active"}
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.name }} port {{ $labels.port }} keeps trickling traps"
          action: "trapguard explain {{ $labels.guid }}/{{ $labels.port }}"

      - alert: TrapguardCableFailing
        expr: |
          (trapguard_port_cause{cause!="traps"} == 1)
            * on (instance, sm, guid, port) group_left (name) port:trapguard_port_info:watched
            and on (instance, sm, guid, port) trapguard_port_state{state=~"quiet|active|noisy|unexplained"}
            unless on (instance, sm, guid, port) trapguard_port_outage{outage="switch"}
        labels:
          severity: warning
        annotations:
          summary: "The cable at {{ $labels.name }} port {{ $labels.port }}: {{ $labels.cause }}"
          action: "trapguard explain {{ $labels.guid }}/{{ $labels.port }}"

      # One alert stands for all of their cables.
      - alert: TrapguardSwitchGone
        expr: trapguard_switches_gone > 0 and on (instance, sm) trapguard_sm_master == 1
        labels:
          severity: critical
        annotations:
          summary: "Switches that are gone: {{ $value }}"
          action: "trapguard status"

      - alert: TrapguardSwitchSuspect
        expr: trapguard_suspect_switches > 0 and on (instance, sm) trapguard_sm_master == 1
        labels:
          severity: critical
        annotations:
          summary: "Switches most of whose cables went bad together: {{ $value }}"
          action: "trapguard status"

      - alert: TrapguardBadPortsOmitted
        expr: |
          sum by (instance, sm) (trapguard_ports{state=~"noisy|held|disabled"})
            > (
              count by (instance, sm) (trapguard_port_state{state=~"noisy|held|disabled"})
                or 0 * sum by (instance, sm) (trapguard_ports)
            )
            and on (instance, sm) trapguard_sm_master == 1
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "{{ $value }} ports are noisy or worse, more than metrics_ports lets through"
          action: "trapguard ports"

      - alert: TrapguardSubscriberSilent
        expr: trapguard_subscribers_silent > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "Subscribers that do not answer Reports: {{ $value }}"
          action: "trapguard subscribers"

      - alert: TrapguardOutputFailing
        expr: trapguard_output_failing == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "trapguard cannot write its {{ $labels.output }}"
          action: "trapguard events"

      # The state file has the alert above.
      - alert: TrapguardWarning
        expr: trapguard_warning{name!="state_file"} == 1
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "trapguard warns of {{ $labels.name }}"
          action: "trapguard doctor"

      - alert: TrapguardMetricsStale
        expr: |
          time() - trapguard_last_update_timestamp_seconds
            > 3 * trapguard_update_interval_seconds + 120
        labels:
          severity: critical
        annotations:
          summary: "OpenSM has stopped, or trapguard cannot write its metrics"
          action: "trapguard status"
