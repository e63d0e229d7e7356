select members.email
from {{ ref('stg_members') }} as members
inner join {{ ref('stg_demographics') }} as survey on survey.member_id = members.member_id
where survey.income_band = 'high'
