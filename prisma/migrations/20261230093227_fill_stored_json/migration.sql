-- Fills in the fields that 0.1.0 did not store.
UPDATE "Review" SET view = jsonb_set(view, '{review,coverage,doubts}', '[]')
WHERE view #> '{review,coverage,doubts}' IS NULL;

-- Where there was a person column, its fixes counted people.
UPDATE "Measurement" SET comparison = jsonb_set(comparison, '{fixes}', (
  SELECT jsonb_agg(
    jsonb_build_object('unit', CASE WHEN question ->> 'person' IS NULL THEN 'rows' ELSE 'people' END) || fix
    ORDER BY position)
  FROM jsonb_array_elements(comparison -> 'fixes') WITH ORDINALITY AS fixes (fix, position)))
WHERE comparison -> 'fixes' <> '[]';
