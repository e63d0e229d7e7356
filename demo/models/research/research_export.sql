with latest_ticket as (
    select member_id, zip_code, topic, satisfaction
    from {{ ref('stg_tickets') }}
    qualify row_number() over (partition by member_id order by opened_at desc, ticket_id) = 1
)

select
    latest_ticket.zip_code,
    members.birth_date,
    demographics.gender,
    latest_ticket.topic,
    latest_ticket.satisfaction
from latest_ticket
inner join {{ ref('stg_members') }} as members on members.member_id = latest_ticket.member_id
inner join {{ ref('stg_demographics') }} as demographics on demographics.member_id = members.member_id
