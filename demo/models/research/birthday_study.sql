select member_id, birth_date, plan
from {{ ref('stg_members') }}
where cancelled_on is null
