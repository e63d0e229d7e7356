select
    loan_id,
    asset_class,
    principal,
    market_value,
    lendable_value,
    lendable_value - principal as margin_amount,
    lendable_value / principal as margin_ratio
from {{ ref('int_secured_loans') }}
