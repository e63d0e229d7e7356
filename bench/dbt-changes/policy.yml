# Nothing reads a generated project from outside, so no verdict rests on an unseen platform.
platforms:
  - { name: dbt, connected: true }
  - { name: duckdb, connected: true }
