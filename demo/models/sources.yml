sources:
  - name: membership
    config:
      meta: { owner: "urn:li:corpGroup:member-services", retention_days: 2555 }
    tables:
      - name: members
        description: One row for each member, past or present.
        columns:
          - { name: full_name, config: { tags: [pii] } }
          - { name: email, config: { tags: [pii] } }
          - { name: birth_date, config: { tags: [pii] } }

  - name: support
    config:
      meta: { owner: "urn:li:corpGroup:member-services", retention_days: 730 }
    tables:
      - name: tickets
        description: Calls to the help desk, with the postcode that the caller gave.
        columns:
          - { name: zip_code, config: { tags: [pii] } }

  - name: demographics
    config:
      meta: { owner: "urn:li:corpGroup:data-science", retention_days: 730 }
    tables:
      - name: survey_responses
        description: The yearly member survey.
        columns:
          - { name: gender, config: { tags: [pii] } }

  - name: lending
    config:
      meta: { owner: "urn:li:corpGroup:lending", retention_days: 2555 }
    tables:
      - name: loans
        columns:
          # Planted fault: a label on a column that is not personal.
          - name: loan_id
            config: { tags: ["{{ 'pii' if var('variant', 'faulty') == 'faulty' else 'key' }}"] }
          # Planted fault: the lending system moves to another currency, and the churn model is not told.
          - name: principal
            description: "What was lent, in {{ 'EUR' if var('variant', 'faulty') == 'faulty' else 'USD' }}."
      - name: collateral
        columns:
          - name: haircut_pct
            description: How much of the market value is not lent against, in percent, from 0 to 100.

  - name: banking
    config:
      meta: { owner: "urn:li:corpGroup:data-platform" }
      loaded_at_field: booked_at
      freshness:
        warn_after: { count: 1, period: day }
        error_after: { count: 3, period: day }
    tables:
      - name: transactions
