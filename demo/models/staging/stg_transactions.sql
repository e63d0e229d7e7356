select transaction_id, member_id, amount, currency, cast(booked_at as date) as booked_on
from {{ source('banking', 'transactions') }}
