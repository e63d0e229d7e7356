with callers as (
    select member_id, zip_code, avg(satisfaction) as satisfaction
    from {{ ref('stg_tickets') }}
    group by member_id, zip_code
)

select
    left(callers.zip_code, 4) as zip_prefix,
    case when members.birth_date < date '1976-01-01' then 'to 1975' else 'from 1976' end as birth_year_band,
    demographics.gender,
    callers.satisfaction
from callers
inner join {{ ref('stg_members') }} as members on members.member_id = callers.member_id
inner join {{ ref('stg_demographics') }} as demographics on demographics.member_id = members.member_id
