select loan_id, member_id, collateral_id, principal
from {{ source('lending', 'loans') }}
where status = 'open'
