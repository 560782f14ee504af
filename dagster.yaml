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

# Runs log through Dagster's event log, and print nothing worth capturing.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager

telemetry:
  enabled: false
nux:
  enabled: false
