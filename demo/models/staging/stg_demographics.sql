select member_id, gender, income_band
from {{ source('demographics', 'survey_responses') }}
