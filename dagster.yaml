# Dagster's settings. `rara` uses them for every home; for Dagster's own commands, set DAGSTER_HOME to this folder.

# dagster-postgres, in schema `dagster` of the database that RARA_HOME uses. No URL or password is written here.
run_storage:
  module: rara_assets.orchestration.instance_storage
  class: RunStorage
event_log_storage:
  module: rara_assets.orchestration.instance_storage
  class: EventLogStorage
schedule_storage:
  module: rara_assets.orchestration.instance_storage
  class: ScheduleStorage

# Dagster's default launcher, which can also terminate the runs of `rara sync` and `rara import`.
run_launcher:
  module: rara_assets.orchestration.control
  class: RunLauncher

# Runs log through Dagster's event log, and print nothing worth capturing.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager

# Dagster's events are stored all the same, but not printed as well.
python_logs:
  python_log_level: INFO

telemetry:
  enabled: false
nux:
  enabled: false

# One slow source must not hold up the others' ticks.
sensors:
  use_threads: true
  num_workers: 8
schedules:
  use_threads: true
  num_workers: 4

concurrency:
  runs:
    max_concurrent_runs: 6
    # The runs that sensors and schedules start wait in the queue, one for each source at a time.
    tag_concurrency_limits:
      - key: rara/unattended
        value:
          applyLimitPerUniqueValue: true
        limit: 1
run_queue:
  dequeue_interval_seconds: 1

# A sensor ticks thousands of times a day.
retention:
  sensor:
    purge_after_days:
      skipped: 1
      failure: 30
      success: 90
