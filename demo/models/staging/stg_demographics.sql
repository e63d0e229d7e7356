select member_id, gender, occupation, income_band
from {{ source('demographics', 'survey_responses') }}
