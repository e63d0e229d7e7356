harbourlight:
  target: local
  outputs:
    local:
      type: duckdb
      path: "{{ env_var('DEMO_WAREHOUSE', 'harbourlight.duckdb') }}"
