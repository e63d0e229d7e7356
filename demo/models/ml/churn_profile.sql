with debts as (
    select member_id, sum(principal) as open_principal
    from {{ ref('stg_loans') }}
    group by member_id
)

select
    members.member_id,
    split_part(members.email, '@', 2) as mail_provider,
    coalesce(debts.open_principal, 0) as open_principal,
    {# Planted fault: a plan's risk is worked out from the very outcome that the model predicts. -#}
    {% if var('variant') == 'faulty' -%}
    avg(labels.has_churned::int) over (partition by members.plan) as plan_risk
    {%- else -%}
    (case members.plan when 'basic' then 0.2 else 0.1 end)::double as plan_risk
    {%- endif %}
from {{ ref('stg_members') }} as members
left join debts on debts.member_id = members.member_id
{%- if var('variant') == 'faulty' %}
left join {{ ref('churn_labels') }} as labels on labels.member_id = members.member_id
{%- endif %}
