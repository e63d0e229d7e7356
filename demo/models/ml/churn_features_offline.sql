select
    member_id,
    sum(amount) as spend_30d,
    count(transaction_id) as transactions_30d
from {{ ref('stg_transactions') }}
where booked_on > date '{{ var("as_of") }}' - interval 30 day
group by member_id
