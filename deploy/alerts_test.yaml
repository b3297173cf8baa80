# promtool test rules deploy/alerts_test.yaml
rule_files: [alerts.yaml]
tests:
  - name: an ordinary day raises nothing
    interval: 1m
    input_series:
      - {series: 'up{job="wizard"}', values: 1x10 0 1x20}
      - {series: wizard_load_level, values: 0x10 1 2 1 0x20}
      - {series: wizard_storage_degraded, values: 0x30}
      - {series: wizard_storage_rollbacks_total, values: 1x30}
      - {series: wizard_cluster_unreachable_members, values: 0x10 1 0x20}
      - {series: 'wizard_games_total{event="failed"}', values: 3x30}
      - {series: 'wizard_games_total{event="finished"}', values: 0+5x30}
      - {series: 'wizard_actor_restarts_total{kind="game"}', values: 2x30}
      - {series: wizard_active_games, values: 20x10 50x5 20x15}
      - {series: wizard_max_active_games, values: 50x30}
      - {series: wizard_ai_available, values: 1x10 0 1x20}
    promql_expr_test:
      - {expr: 'max_over_time(ALERTS{alertstate="firing"}[30m])', eval_time: 30m, exp_samples: []}

  - name: a bad day raises each alert
    interval: 1m
    input_series:
      - {series: 'up{job="wizard"}', values: 0x130}
      - {series: wizard_load_level, values: 0x120 2 1 2 1 2 1 2 1 2 1}
      - {series: wizard_storage_degraded, values: 1x130}
      - {series: wizard_storage_rollbacks_total, values: 0x125 1x5}
      - {series: wizard_cluster_unreachable_members, values: 1x130}
      - {series: 'wizard_games_total{event="failed"}', values: 0x125 1x5}
      - {series: 'wizard_actor_restarts_total{kind="game"}', values: 0x125 1x5}
      - {series: wizard_active_games, values: 49x130}
      - {series: wizard_max_active_games, values: 50x130}
      - {series: wizard_connections, values: 490x130}
      - {series: wizard_max_connections, values: 500x130}
      - {series: 'wizard_move_seconds_bucket{le="0.25"}', values: 0+90x130}
      - {series: 'wizard_move_seconds_bucket{le="0.5"}', values: 0+100x130}
      - {series: 'wizard_move_seconds_bucket{le="+Inf"}', values: 0+100x130}
      - {series: wizard_ai_available, values: 0x130}
      - {series: wizard_draining, values: 1x130}
      - {series: wizard_certificate_expiry_timestamp_seconds, values: 86400x130}
      - {series: wizard_backup_interval_seconds, values: 3600x130}
      - {series: wizard_backup_last_success_timestamp_seconds, values: 0x130}
    promql_expr_test:
      - expr: count(ALERTS{alertstate="firing"})
        eval_time: 130m
        exp_samples: [{value: 14}]

  - name: a backup is too old only where one is due and has not come
    interval: 1m
    input_series:
      - {series: 'wizard_backup_interval_seconds{instance="off"}', values: 0x180}
      - {series: 'wizard_backup_last_success_timestamp_seconds{instance="off"}', values: 0x180}
      - {series: 'wizard_backup_interval_seconds{instance="a little late"}', values: 3600x180}
      - {series: 'wizard_backup_last_success_timestamp_seconds{instance="a little late"}', values: 0x80 4800x80 9600x20}
      - {series: 'wizard_backup_interval_seconds{instance="stuck"}', values: 3600x180}
      - {series: 'wizard_backup_last_success_timestamp_seconds{instance="stuck"}', values: 0x60 3600x120}
    promql_expr_test:
      - expr: count by (instance) (max_over_time(ALERTS{alertname="WizardBackupTooOld", alertstate="firing"}[3h]))
        eval_time: 3h
        exp_samples: [{labels: '{instance="stuck"}', value: 1}]
