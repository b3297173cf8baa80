# Prometheus alert rules for a scrape job named "wizard". docs/monitoring.md says what to do about each.
groups:
  - name: wizard
    rules:
      - alert: WizardDown
        expr: up{job="wizard"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer."
      - alert: WizardStorageDegraded
        expr: wizard_storage_degraded == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot store all moves. Do not restart it. For the cause, run: wizard admin status"
      - alert: WizardStorageWentBack
        expr: increase(wizard_storage_rollbacks_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "The database of {{ $labels.instance }} has lost commits. Running games were stored again; parked ones may have gone back."
      - alert: WizardNodesUnreachable
        expr: wizard_cluster_unreachable_members > 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot reach every node of its cluster. `wizard admin status` there says why."
      - alert: WizardGameFailed
        expr: increase(wizard_games_total{event="failed"}[15m]) > 0
        labels: {severity: critical}
        annotations:
          summary: "A game on {{ $labels.instance }} could not be recovered. The log names it."
      - alert: WizardActorsCrashing
        expr: increase(wizard_actor_restarts_total[15m]) > 0
        labels: {severity: warning}
        annotations:
          summary: "A {{ $labels.kind }} actor crashed on {{ $labels.instance }}. The log has the stack."
      # A server that sheds recovers and sheds again, so "for" would never see it overloaded for long.
      - alert: WizardOverloaded
        expr: avg_over_time((wizard_load_level == bool 2)[10m:15s]) > 0.25
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} keeps refusing new games for lack of CPU or memory."
      - alert: WizardNearGameLimit
        expr: wizard_active_games / wizard_max_active_games > 0.9
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is close to MAX_ACTIVE_GAMES."
      - alert: WizardNearConnectionLimit
        expr: wizard_connections / wizard_max_connections > 0.9
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is close to MAX_CONNECTIONS."
      - alert: WizardSlowMoves
        expr: histogram_quantile(0.99, rate(wizard_move_seconds_bucket[5m])) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "One move in a hundred on {{ $labels.instance }} takes over 250 ms."
      - alert: WizardAIUnavailable
        expr: wizard_ai_available == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has no AI worker, so its bots play weaker."
      # A certificate from ACME is renewed when a third of its life is left. 0 stands for none yet.
      - alert: WizardCertificateEnding
        expr: wizard_certificate_expiry_timestamp_seconds - time() < 7 * 86400
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has no certificate that lasts another week. The log says why."
      - alert: WizardLeftDraining
        expr: wizard_draining == 1
        for: 2h
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} still takes no new games. Run: wizard admin undrain"
      # Before the first backup the timestamp is 0, so "for" is also the time that the first may take.
      - alert: WizardBackupTooOld
        expr: time() - wizard_backup_last_success_timestamp_seconds > 1.25 * (wizard_backup_interval_seconds > 0)
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The newest backup of {{ $labels.instance }} is overdue. For the cause, run: wizard admin status"
