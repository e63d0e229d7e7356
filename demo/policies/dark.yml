# Four Tableau workbooks read the warehouse, and the catalog has never seen them.
platforms:
  - { name: duckdb, connected: true }
  - { name: looker, connected: true, hostsConsumers: true }
  - { name: feast, connected: true, hostsConsumers: true }
  - { name: sagemaker, connected: true, hostsConsumers: true }
  - { name: airflow, connected: true, hostsConsumers: true }
  - { name: tableau, connected: false, hostsConsumers: true, expectedAssets: 4 }
