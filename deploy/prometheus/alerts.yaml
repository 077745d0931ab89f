# docs/operations.md says what to do about each. A partner's own outage is not here: it reaches them as an event.
groups:
  - name: toolyard
    rules:
      - alert: ToolyardGatewayAbsent
        expr: absent(toolyard_http_requests_in_flight)
        for: 2m
        labels: { severity: page }
        annotations: { summary: No gateway is reporting metrics. }

      - alert: ToolyardNotReady
        expr: toolyard_ready == 0
        for: 3m
        labels: { severity: page }
        annotations:
          { summary: '{{ $labels.instance }} cannot reach the database or a service that it calls.' }

      - alert: ToolyardRequestsFailing
        expr: |
          sum(rate(toolyard_http_request_duration_seconds_count{route=~"/api/.*", status=~"500|503|504"}[5m]))
            / sum(rate(toolyard_http_request_duration_seconds_count{route=~"/api/.*"}[5m])) > 0.02
        for: 10m
        labels: { severity: page }
        annotations: { summary: '{{ $value | humanizePercentage }} of requests fail or are shed.' }

      - alert: ToolyardTurnsFailing
        expr: sum(rate(toolyard_turns_total{status="failed"}[5m])) / sum(rate(toolyard_turns_total[5m])) > 0.1
        for: 10m
        labels: { severity: page }
        annotations: { summary: '{{ $value | humanizePercentage }} of turns fail.' }

      - alert: ToolyardTurnsBackedUp
        expr: max(toolyard_turns_queued) > 100
        for: 10m
        labels: { severity: page }
        annotations: { summary: '{{ $value }} turns are waiting to run.' }

      - alert: ToolyardWritesInDoubt
        expr: sum(increase(toolyard_unknown_invocations_total[15m])) > 10
        labels: { severity: ticket }
        annotations: { summary: '{{ $value | humanize }} writes got no answer in 15 minutes.' }

      - alert: ToolyardErasureLate
        expr: max(toolyard_erasure_lag_seconds) > 900
        labels: { severity: ticket }
        annotations: { summary: 'An erasure is unfinished after {{ $value | humanizeDuration }}.' }

      - alert: ToolyardCertificateExpiring
        expr: min(toolyard_grpc_certificate_expiry_timestamp_seconds) - time() < 14 * 86400
        labels: { severity: ticket }
        annotations: { summary: 'A gRPC certificate in use expires in {{ $value | humanizeDuration }}.' }
