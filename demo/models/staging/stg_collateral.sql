select collateral_id, asset_class, market_value, haircut_pct
from {{ source('lending', 'collateral') }}
