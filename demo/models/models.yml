models:
  - name: stg_members
    columns:
      - { name: member_id, data_tests: [unique, not_null] }
      - { name: full_name, config: { tags: [pii] } }
      - { name: email, config: { tags: [pii] } }
      - { name: birth_date, config: { tags: [pii] } }

  - name: stg_tickets
    columns:
      - { name: zip_code, config: { tags: [pii] } }

  - name: stg_demographics
    columns:
      - { name: gender, config: { tags: [pii] } }

  - name: margin_report
    description: For each open loan, how far its collateral covers it after the haircut.
    columns:
      - { name: loan_id, data_tests: [unique] }

  - name: newsletter_audience
    columns:
      - { name: email, config: { tags: [pii] } }

  - name: campaign_recipients
    description: The list that is sent to the mailing service.
    columns:
      # Planted fault: an email address loses its name and its label.
      - name: recipient
        config: { tags: ["{{ 'outbound' if var('variant', 'faulty') == 'faulty' else 'pii' }}"] }

  - name: research_export
    description: Satisfaction with support, shared with a university.
    columns:
      - { name: zip_code, config: { tags: [pii] } }
      - { name: birth_date, config: { tags: [pii] } }
      - { name: gender, config: { tags: [pii] } }

  - name: complaint_history
    description: Every call that went badly, for the firm that trains the help desk.
    columns:
      - { name: zip_code, config: { tags: [pii] } }
      - { name: birth_year, config: { tags: [pii] } }

  - name: research_export_generalised
    description: The research export with wider areas and ages, so that everybody has company.
    columns:
      - { name: zip_prefix, config: { tags: [pii] } }
      - { name: birth_year_band, config: { tags: [pii] } }
      - { name: gender, config: { tags: [pii] } }

  - name: birthday_study
    description: Who was sent a birthday offer, shared with the same university.
    columns:
      - { name: birth_date, config: { tags: [pii] } }

  - name: satisfaction_by_area
    description: Calls and their mean score, for each area and generation.

exposures:
  - name: regulatory_filing
    label: Quarterly collateral filing
    type: application
    owner: { name: "urn:li:corpGroup:lending" }
    depends_on: ["ref('margin_report')"]
