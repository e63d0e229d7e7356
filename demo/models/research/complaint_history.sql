select
    tickets.member_id,
    tickets.zip_code,
    year(members.birth_date) as birth_year,
    demographics.occupation,
    tickets.topic,
    tickets.satisfaction
from {{ ref('stg_tickets') }} as tickets
inner join {{ ref('stg_members') }} as members on members.member_id = tickets.member_id
inner join {{ ref('stg_demographics') }} as demographics on demographics.member_id = tickets.member_id
where tickets.satisfaction <= 2
