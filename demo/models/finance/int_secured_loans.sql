{{ config(materialized='ephemeral') }}

select
    loans.loan_id,
    loans.principal,
    collateral.asset_class,
    collateral.market_value,
    collateral.market_value * (1 - collateral.haircut_pct / 100) as lendable_value
from {{ ref('stg_loans') }} as loans
inner join {{ ref('stg_collateral') }} as collateral using (collateral_id)
