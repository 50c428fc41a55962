groups:
  - name: baton
    rules:
      - alert: BatonHoldLost
        expr: sum by (reason, job) (increase(baton_lock_losses_total[5m])) > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job }} lost a hold ({{ $labels.reason }}), so some work went on without its lock."

      - alert: BatonStoreFailing
        expr: sum by (job) (rate(baton_store_errors_total[1m])) > 0
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "Requests from {{ $labels.job }} to the lock store keep failing."

      - alert: BatonStorePaused
        expr: max by (job) (baton_store_pause_seconds) > 0
        labels: {severity: warning}
        annotations:
          summary: "The lock store of {{ $labels.job }} grants nothing, after a restart, a flush or a failover."

      - alert: BatonLockOftenBusy
        expr: >
          sum by (method, job) (rate(baton_method_wait_seconds_count{outcome="busy"}[5m]))
          / sum by (method, job) (rate(baton_method_wait_seconds_count[5m])) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "More than 5% of the calls of {{ $labels.method }} give up waiting for the lock."

      # The series appears with the first failure, which increase() alone would miss.
      - alert: BatonJobFailed
        expr: >
          increase(baton_method_job_seconds_count{outcome="failed"}[15m]) > 0
          or (baton_method_job_seconds_count{outcome="failed"}
          unless baton_method_job_seconds_count{outcome="failed"} offset 15m)
        labels: {severity: warning}
        annotations:
          summary: "The scheduled job {{ $labels.method }} failed."
