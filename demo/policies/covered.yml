# Every platform that reads the warehouse is in the catalog.
platforms:
  - { name: duckdb, connected: true }
  - { name: looker, connected: true, hostsConsumers: true }
  - { name: feast, connected: true, hostsConsumers: true }
  - { name: sagemaker, connected: true, hostsConsumers: true }
  - { name: airflow, connected: true, hostsConsumers: true }
