# promtool test rules deploy/alerts_test.yaml
# Each case lists every alert that fires, so it also shows that the others stay quiet.
rule_files: [../helm/remit/files/alerts.yaml]
evaluation_interval: 1m

tests:
  - name: a busy fleet with the usual blemishes is quiet
    interval: 1m
    input_series:
      - {series: 'remit_ready{job="remit", instance="a"}', values: 1+0x40}
      - {series: 'up{job="remit", instance="a"}', values: 1+0x20 0 1+0x20}
      - {series: 'remit_solver_available{job="remit"}', values: 1+0x40}
      - {series: 'remit_configuration_broken{job="remit"}', values: 0+0x29 1 0}
      - {series: 'remit_store_duration_seconds_count{job="remit", outcome="conflict"}', values: 0+50x40}
      - {series: 'remit_store_duration_seconds_count{job="remit", outcome="error"}', values: 0+0x28 1+0x12}
      - {series: 'remit_request_duration_seconds_bucket{job="remit", method="Authorize", le="0.512"}', values: 0+1000x40}
      - {series: 'remit_request_duration_seconds_bucket{job="remit", method="Authorize", le="0.004"}', values: 0+995x40}
      - {series: 'remit_request_duration_seconds_bucket{job="remit", method="Authorize", le="+Inf"}', values: 0+1000x40}
      - {series: 'remit_decisions_total{job="remit", application="busy", verdict="allow"}', values: 0+1000x40}
      - {series: 'remit_decisions_total{job="remit", application="busy", verdict="deny"}', values: 0+20x40}
      - {series: 'remit_decisions_total{job="remit", application="idle", verdict="deny"}', values: 0+0.2x40}
      - {series: 'remit_approvals_pending{job="remit"}', values: 3+0x40}
      - {series: 'remit_approvals_total{job="remit", state="approved"}', values: 0+1x40}
      - {series: 'remit_solver_duration_seconds_count{job="remit", outcome="narrowing"}', values: 0+100x40}
      - {series: 'remit_solver_duration_seconds_count{job="remit", outcome="unknown"}', values: 0+1x40}
      - {series: 'remit_webhook_deliveries_total{job="remit", outcome="failed"}', values: 0+1x40}
      - {series: 'remit_webhook_deliveries_total{job="remit", outcome="delivered"}', values: 0+5x40}
    promql_expr_test:
      - expr: &firing count by (alertname, application, instance) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples: []

  - name: nothing is scraped
    interval: 1m
    input_series: []
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="RemitDown"}', value: 1}

  - name: every replica has lost the database
    interval: 1m
    input_series:
      - {series: 'remit_ready{job="remit", instance="a"}', values: 0+0x40}
      - {series: 'remit_store_duration_seconds_count{job="remit", outcome="error"}', values: 0+5x40}
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="RemitDown"}', value: 1}
          - {labels: '{alertname="RemitReplicaDown", instance="a"}', value: 1}
          - {labels: '{alertname="RemitStoreErrors"}', value: 1}

  - name: one of two replicas is gone
    interval: 1m
    input_series:
      - {series: 'remit_ready{job="remit", instance="a"}', values: 1+0x40}
      - {series: 'up{job="remit", instance="b"}', values: 0+0x40}
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="RemitReplicaDown", instance="b"}', value: 1}

  - name: requests fail inside the server
    interval: 1m
    input_series:
      - {series: 'remit_ready{job="remit", instance="a"}', values: 1+0x40}
      - {series: 'remit_request_duration_seconds_count{job="remit", code="internal"}', values: 0+1x40}
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="RemitInternalErrors"}', value: 1}

  - name: decisions are slow
    interval: 1m
    input_series:
      - {series: 'remit_ready{job="remit", instance="a"}', values: 1+0x40}
      - {series: 'remit_request_duration_seconds_bucket{job="remit", method="Authorize", le="0.512"}', values: 0+90x40}
      - {series: 'remit_request_duration_seconds_bucket{job="remit", method="Authorize", le="1.024"}', values: 0+100x40}
      - {series: 'remit_request_duration_seconds_bucket{job="remit", method="Authorize", le="+Inf"}', values: 0+100x40}
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="RemitSlowDecisions"}', value: 1}

  - name: one application is denied a lot
    interval: 1m
    input_series:
      - {series: 'remit_ready{job="remit", instance="a"}', values: 1+0x40}
      - {series: 'remit_decisions_total{job="remit", application="mail", verdict="allow"}', values: 0+20x40}
      - {series: 'remit_decisions_total{job="remit", application="mail", verdict="deny"}', values: 0+5x40}
      - {series: 'remit_decisions_total{job="remit", application="other", verdict="allow"}', values: 0+5000x40}
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="RemitManyDenials", application="mail"}', value: 1}

  - name: nobody has ever answered an approval
    interval: 1m
    input_series:
      - {series: 'remit_ready{job="remit", instance="a"}', values: 1+0x40}
      - {series: 'remit_approvals_pending{job="remit"}', values: 1+0x40}
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="RemitApprovalsWaiting"}', value: 1}

  - name: Z3 is missing
    interval: 1m
    input_series:
      - {series: 'remit_ready{job="remit", instance="a"}', values: 1+0x40}
      - {series: 'remit_solver_available{job="remit", instance="a"}', values: 0+0x40}
      - {series: 'remit_solver_duration_seconds_count{job="remit", outcome="narrowing"}', values: 0+5x40}
      - {series: 'remit_solver_duration_seconds_count{job="remit", outcome="unknown"}', values: 0+1x40}
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="RemitSolverMissing", instance="a"}', value: 1}
          - {labels: '{alertname="RemitSolverUnknowns"}', value: 1}

  - name: a policy does not load
    interval: 1m
    input_series:
      - {series: 'remit_ready{job="remit", instance="a"}', values: 1+0x40}
      - {series: 'remit_configuration_broken{job="remit", instance="a"}', values: 1+0x40}
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="RemitConfigurationBroken", instance="a"}', value: 1}

  - name: the webhook is down
    interval: 1m
    input_series:
      - {series: 'remit_ready{job="remit", instance="a"}', values: 1+0x40}
      - {series: 'remit_webhook_deliveries_total{job="remit", outcome="failed"}', values: 0+1x40}
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="RemitWebhookFailing"}', value: 1}
