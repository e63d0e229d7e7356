select member_id, cancelled_on is not null as has_churned
from {{ ref('stg_members') }}
