select * from {{ source('support', 'tickets') }}
