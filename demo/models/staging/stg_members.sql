select
    member_id,
    full_name,
    lower(email) as email,
    birth_date,
    joined_on,
    plan,
    cancelled_on,
    wants_newsletter
from {{ source('membership', 'members') }}
