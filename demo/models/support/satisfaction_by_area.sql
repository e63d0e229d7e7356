select
    left(tickets.zip_code, 4) as zip_prefix,
    case when members.birth_date < date '1976-01-01' then 'to 1975' else 'from 1976' end as birth_year_band,
    count(*) as calls,
    avg(tickets.satisfaction) as mean_satisfaction
from {{ ref('stg_tickets') }} as tickets
inner join {{ ref('stg_members') }} as members using (member_id)
group by all
