name: harbourlight
version: "1.0.0"
profile: harbourlight

flags:
  send_anonymous_usage_stats: false

vars:
  # `healthy` has no findings. `faulty` has one for each planted fault.
  variant: faulty
  seed: 7
  as_of: "2026-06-30"

on-run-start:
  - "{{ create_raw_tables() }}"

models:
  harbourlight:
    +materialized: table
    staging:
      +schema: staging
      +materialized: view
      +meta: { owner: "urn:li:corpGroup:data-platform" }
    finance:
      +schema: finance
      +tags: [Tier 1]
      +meta: { owner: "urn:li:corpGroup:lending" }
    marketing:
      +schema: marketing
      +meta: { owner: "urn:li:corpGroup:member-services", retention_days: 365 }
    ml:
      +schema: ml
      +meta: { owner: "urn:li:corpGroup:data-science" }
    support:
      +schema: support
      +meta: { owner: "urn:li:corpGroup:member-services" }
    # Planted faults: each of these extracts brings together, or could be joined on, facts about a member.
    research:
      +enabled: "{{ var('variant', 'faulty') == 'faulty' }}"
      +schema: research
      +meta: { owner: "urn:li:corpGroup:data-science", retention_days: 365 }
      # Planted fault: it keeps for five years what the help desk deletes after two.
      complaint_history:
        +meta: { retention_days: 1825 }
