with recent as (
    select *
    from {{ ref('stg_transactions') }}
    where date '{{ var("as_of") }}' - interval '30 days' < booked_on
)

select
    recent.member_id,
    sum(recent.amount) as spend_30d,
    count(recent.transaction_id) as transactions_30d
from recent
group by all
