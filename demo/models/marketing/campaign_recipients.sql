select
    email as recipient,
    case when plan = 'premier' then 'wealth' else 'savings' end as campaign
from {{ ref('newsletter_audience') }}
