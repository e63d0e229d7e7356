select member_id, email, plan
from {{ ref('stg_members') }}
where wants_newsletter and cancelled_on is null
