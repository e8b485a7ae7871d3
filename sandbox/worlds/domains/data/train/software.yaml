# Model-written domains for the train split.
ci_pipelines:
  values:
    branch_name: [feature/login-form, fix/cache-miss, release/autumn, chore/bump-deps, feature/dark-mode]
    build_id: "bld-######"
    failed_stage: [unit tests, lint check, image push, schema migration, dependency audit]
    build_seconds: 45..2900
    rerun_id: "run-??####"
  tools:
    - takes: [branch_name]
      gives: [build_id]
      as:
        latest_branch_build: Get the most recent CI build of a branch.
        newestPipelineRun: Returns the last automated workflow execution triggered for a git ref.
        branch_last_build: Find the ID of the last build that CI ran on a branch.
      not:
        latest_branch_commit: Get the most recent commit pushed to a branch.
        nightlyPipelineSchedule: Returns the cron rule that triggers workflows for a git ref.
        ci_required_reviewers: Find who must approve before a branch can be merged.
      asks: ["What's the latest build on {branch_name}?", "last CI run id for {branch_name}"]
      answer: "The latest build on {branch_name} is {build_id}."
    - takes: [build_id]
      gives: [failed_stage]
      as:
        where_pipeline_broke: Pinpoints the step at which a workflow run went red.
        get_failed_stage: Get the stage that failed in a CI build.
        buildFailedStep: Names the step where a CI build failed. Only the first is given.
      not:
        who_started_pipeline: Pinpoints the developer who kicked off a workflow run.
        get_slowest_stage: Get the stage that took longest in a CI build.
        buildRunnerHost: Names the machine on which a job executed. Only its label is given.
      asks: ["Where did {build_id} fail?", "{build_id} is red, which stage?"]
      answer: "Build {build_id} failed at the {failed_stage} stage."
    - takes: [build_id]
      gives: [build_seconds]
      as:
        get_build_duration: Return how many seconds a CI build took.
        pipelineElapsed: Wall-clock time of a workflow run from start to finish.
        ci_build_time: How long a build ran from start to finish, in seconds.
      not:
        get_build_coverage: Return what share of lines a CI build's tests exercised.
        pipelineTimeoutSetting: Longest time a workflow run is allowed before being killed.
        ci_artifact_size: How large the output of a build is, in megabytes.
      asks: ["How long did {build_id} take?", "Duration of build {build_id}, please."]
      answer: "Build {build_id} took {build_seconds} seconds."
    - takes: [build_id]
      gives: [rerun_id]
      writes: true
      as:
        retry_ci_build: Run a CI build again with the same commit.
        retriggerWorkflow: Kicks off a pipeline once more. Inputs stay unchanged.
        build_rerun: Start a finished CI build again from the beginning.
      not:
        abort_ci_build: Stop a CI build that is still running.
        pinWorkflowLogs: Keeps a pipeline's output for good. Retention rules no longer apply.
        artifact_promote: Publish the package from a finished build to the release channel.
      asks: ["Probably a flake. Rerun {build_id}.", "kick {build_id} off again"]
      answer: "{build_id} is running again as {rerun_id}."
  chains:
    - calls: [latest_branch_build, where_pipeline_broke]
      ask: "CI is failing on {branch_name}. Which stage broke in the last build?"
      answer: "Build {build_id} broke at {failed_stage}."
    - calls: [latest_branch_build, retry_ci_build]
      ask: "retry the newest build of {branch_name}"
      answer: "I restarted {build_id}; the new run is {rerun_id}."

cloud_instances:
  values:
    instance_id: "vm-####??"
    volume_id: "vol-######"
    cpu_pct: 11..98
    free_gb: 12..900
    new_size_gb: 1000..4000
    operation_id: "op-??#####"
    reboot_id: "rb-######"
  tools:
    - takes: [instance_id]
      gives: [volume_id]
      as:
        get_instance_volume: Get the storage volume attached to a cloud instance.
        vmDiskLookup: Tells which block device a virtual machine has mounted.
        compute_attached_volume: Returns the ID of the disk attached to a cloud virtual machine.
      not:
        get_instance_image: Get the operating system template a cloud instance was launched from.
        vmFirewallLookup: Tells which security group guards a virtual machine.
        compute_attached_role: Returns the ID of the identity under which a server acts.
      asks: ["Which volume is attached to {instance_id}?", "disk id of {instance_id}"]
      answer: "{instance_id} has volume {volume_id} attached."
    - takes: [instance_id]
      gives: [cpu_pct]
      as:
        processor_load: Shows how busy a virtual machine's cores are right now.
        get_instance_cpu: Get the current CPU utilisation of a cloud instance.
        instance_cpu_usage: Current CPU usage of a virtual machine. Given in percent.
      not:
        processor_model: Shows which chip a virtual machine's cores belong to.
        get_instance_uptime: Get the hours since a cloud instance last started.
        vm_memory_usage: Current RAM consumption of a server. Given in percent.
      asks: ["How hard is the CPU on {instance_id} working?", "cpu % {instance_id}"]
      answer: "{instance_id} is at {cpu_pct}% CPU."
    - takes: [volume_id]
      gives: [free_gb]
      as:
        volume_free_space: Gigabytes still free on a cloud storage volume.
        diskHeadroom: Reports how much more data fits on a block device.
        get_unused_volume_space: Get how much space is unused on a cloud disk.
      not:
        volume_monthly_cost: Money billed each month for a cloud storage volume.
        diskThroughput: Reports how fast data is read from a block device.
        get_snapshot_space: Get how many gigabytes the backups of a disk occupy.
      asks: ["How much room is left on {volume_id}?", "free GB on {volume_id}?"]
      answer: "{volume_id} has {free_gb} GB free."
    - takes: [volume_id, new_size_gb]
      gives: [operation_id]
      writes: true
      as:
        resize_cloud_volume: Grow a cloud storage volume to a new size.
        expandBlockDevice: Raises the capacity of a virtual disk to the given gigabytes.
        cloud_volume_resize: Increase the size of a cloud disk. It stays online.
      not:
        clone_cloud_volume: Copy a cloud storage volume into a separate one of some size.
        throttleBlockDevice: Caps the gigabytes that a virtual disk may transfer each day.
        usage_alarm_set: Warn when a disk fills past a size. The disk is not altered.
      asks: ["Grow {volume_id} to {new_size_gb} GB.", "we need {volume_id} at {new_size_gb} gigs"]
      answer: "{volume_id} is being resized to {new_size_gb} GB in operation {operation_id}."
    - takes: [instance_id]
      gives: [reboot_id]
      writes: true
      as:
        power_cycle_server: Turns a virtual machine off and straight on again.
        reboot_instance: Reboot a running cloud instance.
        computeRestartInstance: Restart a cloud virtual machine, keeping its disks.
      not:
        hibernate_server: Puts a virtual machine to sleep until further notice.
        terminate_instance: Delete a cloud instance for good.
        computeRotateKeys: Replace the login credentials of a running machine.
      asks: ["{instance_id} is hung, reboot it.", "Please restart VM {instance_id}."]
      answer: "{instance_id} is rebooting under request {reboot_id}."
  chains:
    - calls: [get_instance_volume, volume_free_space]
      ask: "Is {instance_id} running out of disk? How much is free?"
      answer: "Its volume {volume_id} has {free_gb} GB free."
    - calls: [get_instance_volume, resize_cloud_volume]
      ask: "Bump the disk on {instance_id} up to {new_size_gb} GB."
      answer: "Resizing {volume_id} now, operation {operation_id}."

managed_databases:
  values:
    database_name: [orders_prod, billing_eu, analytics_main, sessions_cache, catalog_staging]
    backup_id: "bak-########"
    backup_mb: 140..88000
    open_connections: 12..480
    restore_job: "rst-?#####"
  tools:
    - takes: [database_name]
      gives: [backup_id]
      as:
        latest_db_backup: Find the most recent backup of a database.
        freshestDump: Identifies the last saved copy of a SQL datastore.
        get_newest_backup: Get the ID of the last backup taken of a database.
      not:
        latest_db_migration: Find the most recent schema change applied to a database.
        dumpRetentionDays: Says how long saved copies of a SQL datastore are kept.
        get_standby_replica: Get the ID of the server that takes over a database.
      asks: ["What's the newest backup of {database_name}?", "last backup id, {database_name}"]
      answer: "The latest backup of {database_name} is {backup_id}."
    - takes: [backup_id]
      gives: [backup_mb]
      as:
        dump_footprint: How much storage a saved copy of a SQL datastore takes up.
        get_backup_size: Return the size of a database backup in megabytes.
        dbBackupMegabytes: Megabytes that one database backup takes up. Measured after compression.
      not:
        dump_checksum: The hash that proves a saved copy of a datastore is intact.
        get_backup_duration: Return the minutes that making a database backup took.
        dbArchiveCipher: Encryption used on one SQL archive. Keys are never shown.
      asks: ["How much space does {backup_id} take?", "size of backup {backup_id} in MB"]
      answer: "Backup {backup_id} is {backup_mb} MB."
    - takes: [database_name]
      gives: [open_connections]
      as:
        count_db_connections: Count the connections now open to a database.
        activeSqlSessions: Tells how many clients are attached to a datastore this moment.
        db_open_connections: Number of client connections that a database has open.
      not:
        max_db_connections: The configured ceiling on connections to a database.
        slowSqlStatements: Tells which queries on a datastore take over a second.
        count_schema_tables: Number of tables that a database now holds.
      asks: ["How many connections are open on {database_name}?", "{database_name} feels sluggish. Connection count?"]
      answer: "{database_name} has {open_connections} open connections."
    - takes: [backup_id]
      gives: [restore_job]
      writes: true
      as:
        restore_db_backup: Restore a database from one of its backups.
        rollBackToDump: Returns a SQL datastore to the state in a saved copy.
        db_backup_restore: Load a backup into its database. Current data is replaced.
      not:
        delete_db_backup: Remove one of a database's backups for good.
        moveDumpToColdStorage: Shifts a saved copy of a SQL datastore to a cheaper tier.
        archive_share: Give another team access to a backup. No data is loaded.
      asks: ["Restore from {backup_id}.", "I dropped the wrong table, please bring back backup {backup_id}"]
      answer: "The restore from {backup_id} is running as {restore_job}."
  chains:
    - calls: [latest_db_backup, dump_footprint]
      ask: "How large was the last backup of {database_name}?"
      answer: "Backup {backup_id} is {backup_mb} MB."
    - calls: [latest_db_backup, restore_db_backup]
      ask: "Roll {database_name} back to its most recent backup."
      answer: "Restoring {backup_id} in job {restore_job}."

bug_tracker:
  values:
    issue_key: "BUG-####"
    assignee: [mkestrel, jpadovan, tsorensby, alindgrove, rokafo]
    open_issues: 10..64
    sprint_name: [Sprint Heron, Sprint Lynx, Sprint Otter, Sprint Falcon, Sprint Badger]
    points_left: 13..140
    move_id: "evt-######"
  tools:
    - takes: [issue_key]
      gives: [assignee, sprint_name]
      as:
        get_issue_assignment: Get the assignee and the sprint of a tracker issue.
        defectOwnerAndIteration: Shows who is to fix a bug and in which cycle.
        issue_assignee_sprint: Returns who a bug is assigned to. Also names its sprint.
      not:
        get_issue_reporter: Get the author and the filing day of a tracker issue.
        defectSeverityAndLabels: Shows how serious a bug is and how it is tagged.
        ticket_linked_commits: Returns the code changes that mention a bug. Also names their branch.
      asks: ["Who has {issue_key}, and which sprint is it in?", "assignee + sprint for {issue_key}"]
      answer: "{issue_key} is with {assignee} in {sprint_name}."
    - takes: [assignee]
      gives: [open_issues]
      as:
        developer_workload: How many unresolved tickets sit on an engineer's plate.
        count_open_issues: Count the open tracker issues assigned to a user.
        openIssuesByUser: Number of unresolved issues that are assigned to one developer.
      not:
        developer_fix_speed: How quickly an engineer resolves tickets on average.
        count_closed_issues: Count the tracker issues a user finished this year.
        trackerPermissions: Projects in which one developer is allowed to edit.
      asks: ["How many open issues does {assignee} have?", "what's on {assignee}'s plate, just the number of tickets"]
      answer: "{assignee} has {open_issues} open issues."
    - takes: [sprint_name]
      gives: [points_left]
      as:
        sprint_points_remaining: Story points not yet done in a sprint.
        iterationBurndown: Tells how much estimated effort a dev team has left this cycle.
        get_unfinished_points: Get the story points left to finish in a tracker sprint.
      not:
        sprint_goal_text: The aim written down at the start of a sprint.
        iterationDaysLeft: Tells how much time a dev team has until this cycle ends.
        get_delivered_points: Get the story points already shipped, from the tracker.
      asks: ["How many points are left in {sprint_name}?", "remaining story points {sprint_name}"]
      answer: "{sprint_name} has {points_left} points left."
    - takes: [issue_key, sprint_name]
      gives: [move_id]
      writes: true
      as:
        move_issue_to_sprint: Move a tracker issue into a sprint.
        scheduleDefect: Plans a bug to be worked on in a given iteration.
        tracker_set_sprint: Set the sprint in which an issue will be worked on.
      not:
        drop_issue_from_sprint: Take a tracker issue out of a sprint.
        tagDefectOrigin: Records in which past iteration a bug was introduced.
        retro_add_topic: List a ticket for discussion at a sprint's retrospective.
      asks: ["Put {issue_key} in {sprint_name}.", "Let's do {issue_key} during {sprint_name}, can you move it?"]
      answer: "{issue_key} is now in {sprint_name} (event {move_id})."
  chains:
    - calls: [get_issue_assignment, developer_workload]
      ask: "How many open issues does the person working on {issue_key} have?"
      answer: "{assignee} has {open_issues} open."
    - calls: [get_issue_assignment, sprint_points_remaining]
      ask: "How many story points remain in the sprint that {issue_key} belongs to?"
      answer: "{points_left} points remain in {sprint_name}."

on_call_incidents:
  values:
    alert_id: "ALR-#####"
    service_name: [checkout-api, image-resizer, auth-gateway, search-indexer, mail-relay]
    engineer: [Dara Whitlow, Kenji Aubrecht, Lena Moravek, Sam Okonde, Ines Falkner]
    error_pct: 1.10..38.00
    page_id: "PG######"
  tools:
    - takes: [alert_id]
      gives: [service_name]
      as:
        get_alert_service: Get the service that a monitoring alert fired for.
        affectedComponent: Names the part of production that tripped an alarm.
        alert_source_service: Tells which production service a monitoring alert is about.
      not:
        get_alert_threshold: Get the value above which a monitoring alert fires.
        alarmRunbook: Names the guide to follow when a production alarm trips.
        notification_repeat_count: Tells how often an alert has gone off this week.
      asks: ["What service is {alert_id} about?", "{alert_id} just fired, on what?"]
      answer: "Alert {alert_id} is for {service_name}."
    - takes: [service_name]
      gives: [engineer]
      as:
        who_holds_pager: Names the responder covering a production component at this hour.
        get_current_on_call: Get the engineer who is on call for a service.
        onCallEngineerNow: Engineer on duty for a production service now. Overrides are respected.
      not:
        who_wrote_component: Names the original author of a production component.
        get_on_call_allowance: Get the extra pay for a week's standby on a service.
        escalationWaitMinutes: Time before an unanswered page goes higher. Set for each service.
      asks: ["Who's on call for {service_name}?", "I need whoever has the pager for {service_name} right now. Name?"]
      answer: "{engineer} is on call for {service_name}."
    - takes: [service_name]
      gives: [error_pct]
      as:
        service_error_rate: Percentage of a service's requests that are failing now.
        failedCallShare: Shows what fraction of traffic to a component ends in a fault.
        service_error_percent: Current share of requests to a service that return errors.
      not:
        service_request_rate: Requests per second that a service is handling now.
        cachedResponseShare: Shows what fraction of traffic to a component is answered from memory.
        monitoring_uptime_target: Percentage of availability that a team has promised.
      asks: ["What's the error rate on {service_name}?", "how many % of {service_name} requests are failing"]
      answer: "The error rate of {service_name} is {error_pct}%."
    - takes: [engineer]
      gives: [page_id]
      writes: true
      as:
        page_engineer: Page an engineer about a production incident.
        wakeResponder: Sets off someone's beeper so that they join an outage at once.
        incident_send_page: Send an urgent page calling an engineer to an incident.
      not:
        relieve_engineer: Take an engineer off a production incident to rest.
        muteResponder: Silences someone's beeper for the rest of an outage.
        postmortem_send_invite: Invite an engineer to next week's review of an incident.
      asks: ["Page {engineer}, prod is down.", "wake up {engineer} for this outage"]
      answer: "I've paged {engineer}; the page is {page_id}."
  chains:
    - calls: [get_alert_service, who_holds_pager, page_engineer]
      ask: "Page whoever is on call for the service behind {alert_id}."
      answer: "{engineer}, on call for {service_name}, was paged ({page_id})."
    - calls: [get_alert_service, service_error_rate]
      ask: "How bad is {alert_id}? Give me the error rate of its service."
      answer: "The error rate of {service_name} is {error_pct}%."

feature_flags:
  values:
    experiment_id: "EXP-###?"
    flag_key: [new_checkout_flow, compact_sidebar, smart_replies, lazy_thumbnails, inline_preview]
    rollout_pct: 10..45
    owning_team: [Growth Squad, Core Platform, Mobile Guild, Design Systems, Payments Crew]
    target_pct: 50..95
    audit_id: "aud_######"
  tools:
    - takes: [experiment_id]
      gives: [flag_key]
      as:
        experiment_flag_key: Get the feature flag that controls an experiment.
        toggleBehindTest: Names the software switch on which an A/B trial depends.
        find_flag_for_experiment: Find which feature flag drives an A/B experiment.
      not:
        experiment_goal_metric: Get the measure by which a feature experiment is judged.
        winnerOfTest: Names the variant that came out ahead in an A/B trial.
        find_sample_size: Find how many users a software experiment has enrolled.
      asks: ["Which flag is {experiment_id} using?", "flag key for experiment {experiment_id}"]
      answer: "{experiment_id} is controlled by {flag_key}."
    - takes: [flag_key]
      gives: [rollout_pct]
      as:
        toggle_exposure: What fraction of the audience currently sees a gated capability.
        get_flag_rollout: Get the percentage of users for whom a feature flag is on.
        flagRolloutPercent: Current rollout percentage of a feature flag. Production only.
      not:
        toggle_prerequisites: Which other switches must be on before a gated capability shows.
        get_flag_age: Get the days for which a feature flag has existed.
        codeReferenceCount: Source files that still mention a flag. Main branch only.
      asks: ["How far is {flag_key} rolled out?", "what % of users have {flag_key}"]
      answer: "{flag_key} is on for {rollout_pct}% of users."
    - takes: [flag_key]
      gives: [owning_team]
      as:
        get_flag_owner: Return the team that owns a feature flag.
        switchMaintainers: Tells which group is responsible for a software toggle.
        flag_responsible_team: The team responsible for maintaining a feature flag.
      not:
        get_flag_default: Return the fallback value of a feature flag.
        switchAudience: Tells which group of customers a software toggle targets.
        rollout_last_editor: The person who most recently touched a flag's rules.
      asks: ["Whose flag is {flag_key}?", "Which team owns {flag_key}? I'd like to delete it."]
      answer: "{flag_key} belongs to {owning_team}."
    - takes: [flag_key, target_pct]
      gives: [audit_id]
      writes: true
      as:
        set_flag_rollout: Set the percentage of users who get a feature flag.
        rampToggle: Changes how much of the audience sees a gated capability.
        flags_update_percentage: Change a feature flag's rollout to a new percentage of users.
      not:
        set_flag_log_sampling: Set the percentage of a feature flag's checks that are logged.
        guardToggle: Defines the crash level at which a gated capability turns itself off.
        rollout_update_confidence: Change the statistical certainty that a flag's report requires.
      asks: ["Ramp {flag_key} to {target_pct}%.", "Turn {flag_key} on for {target_pct} percent of users, please."]
      answer: "{flag_key} is now at {target_pct}%. Audit entry: {audit_id}."
  chains:
    - calls: [experiment_flag_key, get_flag_owner]
      ask: "Which team owns the flag behind {experiment_id}?"
      answer: "{owning_team} owns {flag_key}."
    - calls: [experiment_flag_key, set_flag_rollout]
      ask: "{experiment_id} looks good, take its flag to {target_pct}%"
      answer: "{flag_key} went to {target_pct}%, logged as {audit_id}."

container_clusters:
  values:
    pod_name: "pod-?####"
    deployment: [web-frontend, queue-worker, report-builder, token-service, feed-ranker]
    image_tag: "v#.##.#"
    restarts: 10..240
    replicas: 2..30
    scale_event: "scl-#####"
  tools:
    - takes: [pod_name]
      gives: [deployment]
      as:
        get_pod_deployment: Get the deployment that a cluster pod belongs to.
        parentWorkload: Tells which application spawned a running container.
        pod_deployment_lookup: Find the deployment that owns a pod in the cluster.
      not:
        get_pod_node: Get the machine that a cluster pod is scheduled on.
        sidecarList: Tells which helpers run beside an application container.
        memory_limit_lookup: Find how much RAM the cluster allows a pod.
      asks: ["What deployment is {pod_name} part of?", "owner of {pod_name}"]
      answer: "{pod_name} belongs to {deployment}."
    - takes: [deployment]
      gives: [image_tag]
      as:
        workload_version: Shows which release of its container an application is running.
        get_deployed_image_tag: Get the image tag that a cluster deployment runs.
        deploymentImageTag: Tag of the container image in a deployment. Read from the live cluster.
      not:
        workload_ports: Shows on which sockets an application's container is listening.
        get_image_pull_policy: Get when a cluster deployment downloads its image anew.
        deploymentStrategy: How old pods get swapped for new. Read from the live cluster.
      asks: ["Which version of {deployment} is live?", "image tag on {deployment}"]
      answer: "{deployment} is running {image_tag}."
    - takes: [pod_name]
      gives: [restarts]
      as:
        pod_restart_count: Count how often a cluster pod has restarted.
        crashLoopTally: Number of times a container died and was brought back.
        get_container_restarts: Get the number of times a pod's container has restarted.
      not:
        pod_restart_policy: The rule for whether a cluster pod restarts after exiting.
        lastExitCode: Status number with which a container most recently died.
        get_container_log_lines: Get the number of lines that a pod has printed.
      asks: ["How many times has {pod_name} restarted?", "restart count {pod_name}"]
      answer: "{pod_name} has restarted {restarts} times."
    - takes: [deployment, replicas]
      gives: [scale_event]
      writes: true
      as:
        scale_deployment: Scale a cluster deployment to a number of replicas.
        setWorkloadCopies: Changes how many identical containers of an application run.
        deployment_set_replicas: Set how many pods a cluster deployment runs.
      not:
        rewind_deployment: Take a cluster deployment back by a number of revisions.
        setWorkloadCores: Changes how many processors each container of an application gets.
        cluster_trim_history: Keep only so many old versions of a deployment.
      asks: ["Scale {deployment} to {replicas}.", "I want {replicas} pods of {deployment} running"]
      answer: "{deployment} is scaling to {replicas} replicas, event {scale_event}."
  chains:
    - calls: [get_pod_deployment, workload_version]
      ask: "What image tag is the deployment of {pod_name} on?"
      answer: "{deployment} is on {image_tag}."
    - calls: [get_pod_deployment, scale_deployment]
      ask: "{pod_name} is overloaded. Scale its deployment to {replicas} replicas."
      answer: "I scaled {deployment} to {replicas} ({scale_event})."
