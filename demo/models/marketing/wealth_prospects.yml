models:
  # Planted fault: it holds only addresses, and being on it says what a member earns.
  - name: wealth_prospects
    description: Who is offered wealth management.
    config:
      enabled: "{{ (var('variant', 'faulty') == 'faulty') | as_bool }}"
    columns:
      - { name: email, config: { tags: [pii] } }
