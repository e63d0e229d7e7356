with recent as (
    select *
    from {{ ref('stg_transactions') }}
    {# Planted fault: the model is trained on 30 days, and served 7. -#}
    where date '{{ var("as_of") }}' - interval '{{ 7 if var("variant") == "faulty" else 30 }} days' < booked_on
)

select
    recent.member_id,
    sum(recent.amount) as spend_30d,
    count(recent.transaction_id) as transactions_30d
from recent
group by all
